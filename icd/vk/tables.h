/* The tables that generate.py makes from vk.xml, and the functions that read them.
 *
 * `struct features` and `struct properties` hold each value once, whichever of Vulkan's structures
 * name it. */
#ifndef ICD_VK_TABLES_H
#define ICD_VK_TABLES_H

#include "icd/generated.h"
#include "util/macros.h"

/* What a command's first parameter is. */
enum entry_level {
    LEVEL_GLOBAL,
    LEVEL_INSTANCE,
    LEVEL_PHYSICAL_DEVICE,
    LEVEL_DEVICE,
};

struct entry_point {
    const char *name;
    PFN_vkVoidFunction function;
    enum entry_level level;
    uint32_t core_version;          /* 0 for an extension's command */
    enum extension_index extension; /* EXTENSION_COUNT for a core command */
};

enum extension_kind {
    EXTENSION_OF_INSTANCE,
    EXTENSION_OF_EVERY_DEVICE,
    EXTENSION_OF_ONE_VENDOR,
};

struct extension {
    VkExtensionProperties properties;
    enum extension_kind kind;
};

/* A member of a structure that extends VkPhysicalDeviceFeatures2 or ...Properties2. */
struct chained_member {
    const char *name; /* NULL ends a table */
    VkStructureType structure;
    uint16_t offset_B;
    uint16_t flat_offset_B; /* in `struct features` or `struct properties` */
    uint16_t size_B;
};

extern const struct entry_point entry_points[ENTRY_POINT_COUNT]; /* sorted by name */
extern const struct extension extensions[EXTENSION_COUNT];
extern const struct chained_member feature_members[];
extern const struct chained_member property_members[];

/* NULL for an unknown name. */
const struct entry_point *find_entry_point(const char *name);

/* A set of extensions is a flag for each. */
void select_extensions(enum extension_kind kind, bool set[EXTENSION_COUNT]);
VkResult list_extensions(const bool offered[EXTENSION_COUNT], uint32_t *count,
                         VkExtensionProperties *properties);
VkResult enable_extensions(const bool offered[EXTENSION_COUNT], const char *const *names,
                           uint32_t count, bool enabled[EXTENSION_COUNT]);

/* Fills the structures of a pNext chain that the table knows from the flat structure. */
void fill_chain(void *chain, const struct chained_member *members, const void *flat);

/* The bodies of the commands of features that no device has. They log the command's name. */
VkResult refuse_command(const char *name);
void refuse_recording(VkCommandBuffer handle, const char *name);

#endif
