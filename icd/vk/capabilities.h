/* The features and limits that every vendor has. A vendor's `describe` adds its own. */
#ifndef ICD_VK_CAPABILITIES_H
#define ICD_VK_CAPABILITIES_H

#include "icd/vk/tables.h"

#define MAX_WORKGROUP_SIZE 1024
#define MAX_PUSH_CONSTANTS_B 256
#define MAX_SETS 32
#define MAX_DYNAMIC_BUFFERS 32 /* half of them uniform, half storage */
#define MAX_PUSH_DESCRIPTORS 32
#define MAX_DESCRIPTORS (1u << 23)
#define MAX_INLINE_BLOCK_B (1u << 16)
#define MAX_INLINE_BLOCKS 64

/* The largest descriptor of any vendor: an image with a sampler. */
#define MAX_DESCRIPTOR_B 48

#define MAX_VERTEX_BUFFERS 32
#define MAX_VERTEX_ATTRIBUTES 32
#define MAX_VIEWPORTS 16
#define MAX_COLOR_ATTACHMENTS 8
#define MAX_FEEDBACK_BUFFERS 4
#define MAX_VIEWS 32

#define MAX_IMAGE_LEVELS 15
#define MAX_IMAGE_SIZE (1u << (MAX_IMAGE_LEVELS - 1))
#define MAX_IMAGE_DEPTH 2048 /* or layers */
#define MAX_TEXEL_BUFFER_ELEMENTS (1u << 27)
#define ALL_SAMPLE_COUNTS \
    (VK_SAMPLE_COUNT_1_BIT | VK_SAMPLE_COUNT_2_BIT | VK_SAMPLE_COUNT_4_BIT | VK_SAMPLE_COUNT_8_BIT)

/* A shader may touch the whole aligned piece of this size in which a descriptor's range ends. */
#define MAX_BUFFER_ALIGNMENT_B 16
#define MAX_BUFFER_RANGE_B (UINT32_MAX - (MAX_BUFFER_ALIGNMENT_B - 1))

extern const struct features common_features;
extern const struct properties common_properties;

#endif
