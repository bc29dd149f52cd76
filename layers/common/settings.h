/* A layer's settings, from where Vulkan's layers usually take them. */
#ifndef LAYERS_COMMON_SETTINGS_H
#define LAYERS_COMMON_SETTINGS_H

/* The environment variable's text; else the value of `name` in the settings file; else `usual`.
 * The caller frees it. NULL in a privileged process, which must write no file, and without memory.
 *
 * The file is VK_LAYER_SETTINGS_PATH, or vk_layer_settings.txt in that folder or the current one.
 */
char *layer_setting(const char *variable, const char *name, const char *usual);

#endif
