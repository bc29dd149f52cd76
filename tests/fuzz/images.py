"""Every instruction on every type of image, with every operand. Most of these are malformed.

Random changes seldom get there, since one of them must meet an instruction that minds it.
"""

import itertools
import struct

from compiler.spirv import modules

FRAME = """
OpCapability Shader
OpCapability ComputeDerivativeGroupLinearNV
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 4 1 1
OpExecutionMode %main DerivativeGroupLinearNV
OpDecorate %image_variable DescriptorSet 0
OpDecorate %image_variable Binding 0
OpDecorate %sampler_variable DescriptorSet 0
OpDecorate %sampler_variable Binding 1
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 2
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
%void = OpTypeVoid
%procedure = OpTypeFunction %void
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%uvec4 = OpTypeVector %uint 4
%vec4 = OpTypeVector %float 4
%0 = OpConstant %uint 0
%1 = OpConstant %uint 1
%ones = OpConstantComposite %uvec4 %1 %1 %1 %1
%image_type = OpTypeImage %uint 2D 0 0 0 1 R32ui
%sampler_type = OpTypeSampler
%both_type = OpTypeSampledImage %image_type
%block = OpTypeStruct %uvec4
%ptr_image = OpTypePointer UniformConstant %image_type
%ptr_sampler = OpTypePointer UniformConstant %sampler_type
%ptr_block = OpTypePointer StorageBuffer %block
%ptr_words = OpTypePointer StorageBuffer %uvec4
%ptr_word = OpTypePointer StorageBuffer %uint
%ptr_texel = OpTypePointer Image %uint
%image_variable = OpVariable %ptr_image UniformConstant
%sampler_variable = OpVariable %ptr_sampler UniformConstant
%buffer = OpVariable %ptr_block StorageBuffer
%main = OpFunction %void None %procedure
%entry = OpLabel
%image = OpLoad %image_type %image_variable
%sampler = OpLoad %sampler_type %sampler_variable
%both = OpSampledImage %both_type %image %sampler
%in = OpAccessChain %ptr_words %buffer %0
%out = OpAccessChain %ptr_word %buffer %0 %0
%integers = OpLoad %uvec4 %in
%floats = OpBitcast %vec4 %integers
%integer = OpCompositeExtract %uint %integers 3
%real = OpCompositeExtract %float %floats 3
{}
OpStore %out %result
OpReturn
OpFunctionEnd
"""

# {number} is a float where there is a sampler, and otherwise an integer.
OPERANDS = [
    "",
    "Bias {number}",
    "Lod {number}",
    "Grad %floats %floats",
    "ConstOffset %ones",
    "Offset %integers",
    "Sample %integer",
    "MinLod %real",
    "Lod|Offset {number} %integers",
    "Lod|Sample {number} %integer",
    "Lod|MinLod {number} %real",
    "Lod|Grad {number} %floats %floats",
    "Grad|ConstOffset|MinLod %floats %floats %ones %real",
]

WITH_OPERANDS = [
    "%result = OpImageSampleImplicitLod %uint %both %floats",
    "%result = OpImageSampleExplicitLod %uint %both %floats",
    "%result = OpImageSampleDrefImplicitLod %uint %both %floats %real",
    "%result = OpImageSampleProjDrefExplicitLod %uint %both %floats %real",
    "%result = OpImageGather %uint %both %floats %1",
    "%result = OpImageDrefGather %uint %both %floats %real",
    "%result = OpImageRead %uint %image %integers",
    "%result = OpCopyObject %uint %1\nOpImageWrite %image %integers %integers",
]

WITHOUT_OPERANDS = [
    "%result = OpImageQuerySize %uint %image",
    "%result = OpImageQuerySizeLod %uint %image %integer",
    "%result = OpImageQueryLod %uint %both %floats",
    "%result = OpImageQueryLevels %uint %image",
    "%result = OpImageQuerySamples %uint %image",
    "%texel = OpImageTexelPointer %ptr_texel %image_variable %integers %integer\n"
    "%result = OpAtomicIAdd %uint %texel %1 %0 %integer",
]

# The operands of OpTypeImage from Dim to Sampled, and how the frame has them, with its format.
TYPES = list(itertools.product(range(7), [0], [0, 1], [0, 1], [1, 2]))
R32UI = 33
FRAME_TYPE = struct.pack("<6I", 1, 0, 0, 0, 1, R32UI)


def instructions():
    yield from WITHOUT_OPERANDS
    for start, operands in itertools.product(WITH_OPERANDS, OPERANDS):
        if operands or "Explicit" not in start:
            number = "%real" if "%both" in start else "%integer"
            yield f"{start} {operands.format(number=number)}"


def every_module():
    for instruction in instructions():
        module = modules.assemble(FRAME.format(instruction))
        before, after = module.split(FRAME_TYPE)
        for image_type in TYPES:
            yield before + struct.pack("<6I", *image_type, R32UI) + after
