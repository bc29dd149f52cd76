#include "icd/vk/hash.h"

#include <link.h>
#include <xxhash.h>

/* The linker defines this at the start of the driver's own image. */
extern const char __ehdr_start[] __attribute__((visibility("hidden")));

struct hash hash_bytes(const void *bytes, size_t size_B)
{
    XXH128_hash_t hash = XXH3_128bits(bytes, size_B);
    return (struct hash){hash.low64, hash.high64};
}

struct hash hash_extend(struct hash first, const void *bytes, size_t size_B)
{
    struct hash both[] = {first, hash_bytes(bytes, size_B)};
    return hash_bytes(both, sizeof(both));
}

/* The linker's build id is one of the notes, so it is enough to hash them all. */
struct hash hash_of_build(void)
{
    const char *image = __ehdr_start;
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)image;
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)(image + header->e_phoff);

    struct hash hash = {0};
    for (unsigned i = 0; i < header->e_phnum; i++) {
        if (segments[i].p_type == PT_NOTE)
            hash = hash_extend(hash, image + segments[i].p_vaddr, segments[i].p_filesz);
    }
    return hash;
}
