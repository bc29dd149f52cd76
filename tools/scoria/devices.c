/* scoria devices: the machine's GPUs, whether Scoria can drive each, and the models. */
#include "hw/amd/chips.h"
#include "hw/nv/chips.h"
#include "tools/scoria/tool.h"
#include "util/setting.h"
#include "winsys/winsys.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define PCI_CLASS_DISPLAY 0x03
#define PCI_CLASS_SHIFT 16

static const char help[] =
    "usage: scoria devices [--sysfs FOLDER]\n"
    "Lists each GPU with its kernel driver, and for one that Scoria cannot use, why not.\n\n"
    "  --sysfs FOLDER  read the PCI devices there, and not in /sys\n\n"
    "The exit status is 1 if there are GPUs and Scoria can use none of them.\n";

/* A display controller on the PCI bus. Names that it does not have are empty. */
struct card {
    const char *address;
    unsigned long vendor_id;
    unsigned long device_id;
    char kernel_driver[NAME_MAX + 1];
    char render_node[PATH_MAX];
};

static unsigned long read_number(const char *folder, const char *name)
{
    char path[PATH_MAX];
    char line[32] = "";
    snprintf(path, sizeof(path), "%s/%s", folder, name);

    FILE *file = fopen(path, "re");
    bool is_read = file && fgets(line, sizeof(line), file);
    if (file)
        fclose(file);
    return is_read ? strtoul(line, NULL, 0) : 0;
}

static struct card read_card(const char *folder)
{
    struct card card = {
        .address = basename(folder),
        .vendor_id = read_number(folder, "vendor"),
        .device_id = read_number(folder, "device"),
    };
    char path[PATH_MAX];
    char target[PATH_MAX] = "";

    snprintf(path, sizeof(path), "%s/driver", folder);
    if (readlink(path, target, sizeof(target) - 1) > 0)
        snprintf(card.kernel_driver, sizeof(card.kernel_driver), "%s", basename(target));

    glob_t nodes;
    snprintf(path, sizeof(path), "%s/drm/renderD*", folder);
    if (glob(path, 0, NULL, &nodes) == 0)
        snprintf(card.render_node, sizeof(card.render_node), "/dev/dri/%s",
                 basename(nodes.gl_pathv[0]));
    globfree(&nodes);
    return card;
}

static const struct winsys_adapter *
find_adapter(const struct card *card, const struct winsys_adapter *adapters, unsigned count)
{
    for (const struct winsys_adapter *adapter = adapters; adapter < adapters + count; adapter++) {
        char address[32];
        snprintf(address, sizeof(address), "%04x:%02x:%02x.%x", adapter->pci.domain,
                 adapter->pci.bus, adapter->pci.device, adapter->pci.function);

        if (!adapter->is_model && !strcmp(address, card->address))
            return adapter;
    }
    return NULL;
}

static void explain(const struct card *card)
{
    bool is_amd = card->vendor_id == AMD_PCI_VENDOR_ID;
    bool is_rm = !is_amd && !strcmp(card->kernel_driver, "nvidia");
    const char *needed = is_amd ? "amdgpu" : "nouveau";
    const char *node = is_rm ? "/dev/nvidiactl" : card->render_node;

    if (!is_amd && card->vendor_id != NV_PCI_VENDOR_ID)
        puts("it is neither AMD's nor NVIDIA's, so it is left to its own driver");
    else if (!is_rm && strcmp(card->kernel_driver, needed) != 0)
        printf("it needs the kernel driver %s%s; load that, with its firmware\n", needed,
               is_amd ? "" : " or nvidia");
    else if (!node[0])
        puts("its kernel driver made no render node; the kernel's log says why");
    else if (access(node, F_OK) != 0)
        printf("%s is missing; in a container, pass that device in\n", node);
    else if (access(node, R_OK | W_OK) != 0)
        printf("you may not open %s; join the group that owns it, and log in again\n", node);
    else
        puts(winsys_explain_refusal(node));
}

static bool print_card(const struct card *card, const struct winsys_adapter *adapter)
{
    printf("%s  %04lx:%04lx  kernel driver: %s\n", card->address, card->vendor_id, card->device_id,
           card->kernel_driver[0] ? card->kernel_driver : "none");

    if (adapter) {
        printf("    Usable, as %s%s\n", adapter->chip,
               adapter->drawing_queue_count ? "" : ", for compute only");
    } else {
        fputs("    Not usable: ", stdout);
        explain(card);
    }
    return adapter;
}

static int print_cards(const char *sysfs)
{
    struct winsys_adapter adapters[WINSYS_MAX_ADAPTERS];
    unsigned adapter_count = winsys_find_real_adapters(adapters);
    unsigned found = 0;
    unsigned usable = 0;

    char pattern[PATH_MAX];
    glob_t folders = {0};
    snprintf(pattern, sizeof(pattern), "%s/bus/pci/devices/*", sysfs);
    glob(pattern, 0, NULL, &folders);

    for (size_t i = 0; i < folders.gl_pathc; i++) {
        if (read_number(folders.gl_pathv[i], "class") >> PCI_CLASS_SHIFT != PCI_CLASS_DISPLAY)
            continue;

        struct card card = read_card(folders.gl_pathv[i]);
        usable += print_card(&card, find_adapter(&card, adapters, adapter_count));
        found++;
    }

    globfree(&folders);
    if (!found)
        puts("This machine has no GPU on its PCI bus.");
    return found && !usable ? STATUS_FAILURE : STATUS_SUCCESS;
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {
        {"sysfs", required_argument, NULL, 's'},
        HELP_OPTION,
        {0},
    };
    const char *sysfs = "/sys";

    while (next_option(&devices_command, argc, argv, options, false) != -1) {
        sysfs = optarg;
        if (access(sysfs, R_OK) != 0)
            fail(STATUS_BAD_INPUT, "%s: %s", sysfs, strerror(errno));
    }
    if (optind < argc)
        fail(STATUS_BAD_INPUT, "devices takes no argument such as '%s'", argv[optind]);

    int status = print_cards(sysfs);
    if (winsys_model_count)
        puts("\nModels, which need no GPU (scoria run --gpu NAME, or SCORIA_DEVICE=NAME):");
    for (unsigned i = 0; i < winsys_model_count; i++)
        printf("    %-8s %s\n", winsys_models[i].name, winsys_models[i].help);
    return status;
}

const struct command devices_command = {"devices", "list the GPUs, and why one cannot be used",
                                        help, run};
