// For LD_PRELOAD: the rule of flock(2) on an SMB share, where a lock bars I/O through any other descriptor.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static int is_barred(int descriptor) {
  struct stat status;
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return 0;
  char path[64];
  snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
  const int other = open(path, O_RDONLY);
  const int is_locked = other >= 0 && flock(other, LOCK_SH | LOCK_NB) != 0;
  close(other);
  // Taking it again succeeds only through the descriptor that has it.
  return is_locked && flock(descriptor, LOCK_EX | LOCK_NB) != 0;
}

#define GUARD(type, name, parameters, descriptor, failure, ...)        \
  type name parameters {                                               \
    if (is_barred(descriptor)) return errno = EACCES, failure;         \
    return ((type(*) parameters)dlsym(RTLD_NEXT, #name))(__VA_ARGS__); \
  }

GUARD(ssize_t, read, (int from, void* to, size_t count), from, -1, from, to, count)
GUARD(ssize_t, pread, (int from, void* to, size_t count, off_t at), from, -1, from, to, count, at)
GUARD(ssize_t, write, (int to, const void* from, size_t count), to, -1, to, from, count)
GUARD(ssize_t, sendfile, (int to, int from, off_t* at, size_t count), from, -1, to, from, at, count)
GUARD(size_t, fwrite, (const void* from, size_t size, size_t count, FILE* to), fileno(to), 0, from, size,
      count, to)
