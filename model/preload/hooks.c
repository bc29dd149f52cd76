/* The functions of libc that the preloaded library replaces. Each answers for the model's files and
 * descriptors, and hands everything else to libc. */
#include "model/preload/files.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

_Static_assert(sizeof(long) == sizeof(int64_t), "open and open64 and so on must be the same");

/* Exports hook_NAME under a symbol of libc. The C names differ so as not to meet libc's headers. */
#define EXPORT_AS(name, symbol)                                       \
    EXPORTED __typeof__(hook_##name) export_##symbol __asm__(#symbol) \
        __attribute__((alias("hook_" #name)))

/* The function that hook_NAME hides. */
#define NEXT(name)                          \
    ({                                      \
        static void *_Atomic next;          \
        if (!next)                          \
            next = dlsym(RTLD_NEXT, #name); \
        (__typeof__(&hook_##name))next;     \
    })

static const struct fake_file *find_of_type(const char *path, mode_t type)
{
    const struct fake_file *file = fake_file_find(path);
    return file && file->type == type ? file : NULL;
}

/* Descriptors */

static int hook_open(const char *path, int flags, ...)
{
    const struct fake_file *node = find_of_type(path, S_IFCHR);
    if (node)
        return fake_node_open(node);

    bool has_mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = has_mode ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return NEXT(open)(path, flags, mode);
}
EXPORT_AS(open, open);
EXPORT_AS(open, open64);

/* What open becomes under _FORTIFY_SOURCE. */
EXPORT_AS(open, __open_2);
EXPORT_AS(open, __open64_2);

static int hook_close(int fd)
{
    return descriptor_type_of(fd) ? descriptor_close(fd) : NEXT(close)(fd);
}
EXPORT_AS(close, close);

static int hook_ioctl(int fd, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);

    if (descriptor_type_of(fd))
        return descriptor_ioctl(fd, (unsigned)request, argument);
    return NEXT(ioctl)(fd, request, argument);
}
EXPORT_AS(ioctl, ioctl);

/* Allocators call this, and dlsym may allocate, so it goes straight to the kernel. */
static void *hook_mmap(void *address, size_t size_B, int protection, int flags, int fd,
                       off_t offset)
{
    if (!(flags & MAP_ANONYMOUS) && descriptor_type_of(fd))
        return descriptor_mmap(address, size_B, protection, flags, fd, offset);
    return (void *)syscall(SYS_mmap, address, size_B, protection, flags, fd, offset);
}
EXPORT_AS(mmap, mmap);
EXPORT_AS(mmap, mmap64);

static int hook_fstat(int fd, struct stat *status)
{
    if (descriptor_type_of(fd) != &drm_file_type)
        return NEXT(fstat)(fd, status);

    fake_file_stat(fake_node(), status);
    return 0;
}
EXPORT_AS(fstat, fstat);
EXPORT_AS(fstat, fstat64);

/* Paths */

static int hook_stat(const char *path, struct stat *status)
{
    const struct fake_file *file = fake_file_find(path);
    if (!file)
        return NEXT(stat)(path, status);

    fake_file_stat(file, status);
    return 0;
}
EXPORT_AS(stat, stat);
EXPORT_AS(stat, stat64);

/* A library that was built for a glibc before 2.33, as conda-forge's are, calls these instead. */

static int hook_versioned_stat(MAYBE_UNUSED int version, const char *path, struct stat *status)
{
    return hook_stat(path, status);
}
EXPORT_AS(versioned_stat, __xstat64);

static int hook_versioned_fstat(MAYBE_UNUSED int version, int fd, struct stat *status)
{
    return hook_fstat(fd, status);
}
EXPORT_AS(versioned_fstat, __fxstat64);

static int hook_access(const char *path, int mode)
{
    return fake_file_find(path) ? 0 : NEXT(access)(path, mode);
}
EXPORT_AS(access, access);

static FILE *hook_fopen(const char *path, const char *mode)
{
    const struct fake_file *file = find_of_type(path, S_IFREG);
    return file ? fake_file_open(file) : NEXT(fopen)(path, mode);
}
EXPORT_AS(fopen, fopen);
EXPORT_AS(fopen, fopen64);

static ssize_t hook_readlink(const char *path, char *target, size_t size_B)
{
    const struct fake_file *file = find_of_type(path, S_IFLNK);
    if (!file)
        return NEXT(readlink)(path, target, size_B);

    size_t length = MIN(strlen(file->text), size_B);
    memcpy(target, file->text, length);
    return (ssize_t)length;
}
EXPORT_AS(readlink, readlink);

static char *hook_realpath(const char *path, char *resolved)
{
    if (!fake_file_find(path))
        return NEXT(realpath)(path, resolved);
    return resolved ? memcpy(resolved, path, strlen(path) + 1) : strdup(path);
}
EXPORT_AS(realpath, realpath);

/* What realpath becomes under _FORTIFY_SOURCE, with a third argument that only libc checks. */
EXPORT_AS(realpath, __realpath_chk);

/* Folders. The stream of a fake one is a real stream of "/", so that all of libc accepts it. */

enum {
    MAX_OPEN_FOLDERS = 64
};

static struct open_folder {
    DIR *_Atomic stream;
    struct dirent entry;
    bool at_end;
} open_folders[MAX_OPEN_FOLDERS];

static struct open_folder *find_open_folder(const DIR *stream)
{
    for (unsigned i = 0; stream && i < MAX_OPEN_FOLDERS; i++) {
        if (open_folders[i].stream == stream)
            return &open_folders[i];
    }
    return NULL;
}

static DIR *hook_opendir(const char *path)
{
    const struct fake_file *file = find_of_type(path, S_IFDIR);
    DIR *stream = NEXT(opendir)(file ? "/" : path);
    if (!file || !stream)
        return stream;

    for (unsigned i = 0; i < MAX_OPEN_FOLDERS; i++) {
        struct open_folder *folder = &open_folders[i];
        DIR *none = NULL;
        if (atomic_compare_exchange_strong(&folder->stream, &none, stream)) {
            folder->entry = (struct dirent){.d_ino = 1, .d_type = DT_UNKNOWN};
            snprintf(folder->entry.d_name, sizeof(folder->entry.d_name), "%s", file->text);
            folder->at_end = false;
            return stream;
        }
    }

    closedir(stream);
    errno = EMFILE;
    return NULL;
}
EXPORT_AS(opendir, opendir);

static struct dirent *hook_readdir(DIR *stream)
{
    struct open_folder *folder = find_open_folder(stream);
    if (!folder)
        return NEXT(readdir)(stream);
    if (folder->at_end)
        return NULL;

    folder->at_end = true;
    return &folder->entry;
}
EXPORT_AS(readdir, readdir);
EXPORT_AS(readdir, readdir64);

static int hook_closedir(DIR *stream)
{
    struct open_folder *folder = find_open_folder(stream);
    if (folder)
        folder->stream = NULL;
    return NEXT(closedir)(stream);
}
EXPORT_AS(closedir, closedir);
