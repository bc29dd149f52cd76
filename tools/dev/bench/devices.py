"""The model devices, and what differs between them for a benchmark."""

from dataclasses import dataclass

from loader import driver_environment


@dataclass(frozen=True)
class Vendor:
    peer: str  # Mesa's driver, as the probe names it
    peer_chip_variable: str

    # The names of statistics.
    instructions: str
    registers: str
    scratch: str


AMD = Vendor("radv", "AMDGPU_GPU_ID", "Instructions", "VGPRs", "Scratch size")
NVIDIA = Vendor("nvk", "NOUVEAU_CHIPSET", "Instruction count", "Number of GPRs", "SLM size")


@dataclass(frozen=True)
class Device:
    name: str
    vendor: Vendor
    peer_chip: str  # as Mesa's no-op kernel names it; empty where the peer is no reference
    sm: int = 0

    def environment(self) -> dict[str, str]:
        """Scoria on this model, even where there is a GPU, so that every machine measures alike."""
        return driver_environment() | {
            "SCORIA_DEVICE": self.name,
            "SCORIA_CACHE": "off",
            self.vendor.peer_chip_variable: self.peer_chip,
        }


DEVICES = {
    device.name: device
    for device in [
        Device("navi21", AMD, "NAVI21"),
        Device("vangogh", AMD, "VANGOGH"),
        Device("tu102", NVIDIA, "162", sm=75),
        Device("ga104", NVIDIA, "174", sm=86),
        Device("ad102", NVIDIA, "192", sm=89),
        Device("gh100", NVIDIA, "", sm=90),
    ]
}
