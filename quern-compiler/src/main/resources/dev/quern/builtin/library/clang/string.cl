// C's functions on bytes and strings. A second pointer, which is only read, is in OTHER_SPACE.

#define ENDLESS ((size_t)-1)

SPACE void *__builtin_memset(SPACE void *to, int value, size_t count) {
    for (size_t i = 0; i < count; i++) ((SPACE char *)to)[i] = value;
    return to;
}

void __builtin_bzero(SPACE void *to, size_t count) {
    __builtin_memset(to, 0, count);
}

SPACE void *__builtin_memcpy(SPACE void *to, const OTHER_SPACE void *from, size_t count) {
    for (size_t i = 0; i < count; i++) ((SPACE char *)to)[i] = ((const OTHER_SPACE char *)from)[i];
    return to;
}

SPACE void *__builtin_mempcpy(SPACE void *to, const OTHER_SPACE void *from, size_t count) {
    return __builtin_memcpy(to, from, count) + count;
}

SPACE void *__builtin_memmove(SPACE void *to, const OTHER_SPACE void *from, size_t count) {
    // Either direction will do for memory that does not overlap.
    bool backwards = (size_t)to > (size_t)from;
    for (size_t done = 0; done < count; done++) {
        size_t i = backwards ? count - 1 - done : done;
        ((SPACE char *)to)[i] = ((const OTHER_SPACE char *)from)[i];
    }
    return to;
}

void __builtin_bcopy(const OTHER_SPACE void *from, SPACE void *to, size_t count) {
    __builtin_memmove(to, from, count);
}

int __builtin_memcmp(const SPACE void *a, const OTHER_SPACE void *b, size_t count) {
    for (size_t i = 0; i < count; i++) {
        int difference = ((const SPACE uchar *)a)[i] - ((const OTHER_SPACE uchar *)b)[i];
        if (difference != 0) return difference;
    }
    return 0;
}

int __builtin_bcmp(const SPACE void *a, const OTHER_SPACE void *b, size_t count) {
    return __builtin_memcmp(a, b, count);
}

SPACE char *__builtin_char_memchr(const SPACE char *bytes, int wanted, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (bytes[i] == (char)wanted) return (SPACE char *)bytes + i;
    }
    return 0;
}

SPACE void *__builtin_memchr(const SPACE void *bytes, int wanted, size_t count) {
    return __builtin_char_memchr((const SPACE char *)bytes, wanted, count);
}

size_t __builtin_strlen(const SPACE char *text) {
    size_t length = 0;
    while (text[length] != 0) length++;
    return length;
}

SPACE char *__builtin_strchr(const SPACE char *text, int wanted) {
    return __builtin_char_memchr(text, wanted, __builtin_strlen(text) + 1);
}

SPACE char *__builtin_index(const SPACE char *text, int wanted) {
    return __builtin_strchr(text, wanted);
}

SPACE char *__builtin_strrchr(const SPACE char *text, int wanted) {
    for (size_t i = __builtin_strlen(text) + 1; i-- > 0;) {
        if (text[i] == (char)wanted) return (SPACE char *)text + i;
    }
    return 0;
}

SPACE char *__builtin_rindex(const SPACE char *text, int wanted) {
    return __builtin_strrchr(text, wanted);
}

// Copies at most `most` characters, without the final zero, and gives the end of the copy.
static SPACE char *copy_text(SPACE char *to, const OTHER_SPACE char *from, size_t most) {
    size_t i = 0;
    for (; i < most && from[i] != 0; i++) to[i] = from[i];
    return to + i;
}

SPACE char *__builtin_stpcpy(SPACE char *to, const OTHER_SPACE char *from) {
    SPACE char *end = copy_text(to, from, ENDLESS);
    *end = 0;
    return end;
}

SPACE char *__builtin_strcpy(SPACE char *to, const OTHER_SPACE char *from) {
    __builtin_stpcpy(to, from);
    return to;
}

SPACE char *__builtin_stpncpy(SPACE char *to, const OTHER_SPACE char *from, size_t count) {
    SPACE char *end = copy_text(to, from, count);
    __builtin_bzero(end, count - (end - to));
    return end;
}

SPACE char *__builtin_strncpy(SPACE char *to, const OTHER_SPACE char *from, size_t count) {
    __builtin_stpncpy(to, from, count);
    return to;
}

SPACE char *__builtin_strncat(SPACE char *to, const OTHER_SPACE char *from, size_t most) {
    *copy_text(to + __builtin_strlen(to), from, most) = 0;
    return to;
}

SPACE char *__builtin_strcat(SPACE char *to, const OTHER_SPACE char *from) {
    return __builtin_strncat(to, from, ENDLESS);
}

static int rank(uchar c, bool any_case) {
    return any_case && c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
}

static int compare_text(const SPACE char *a, const OTHER_SPACE char *b, size_t most, bool any_case) {
    for (size_t i = 0; i < most; i++) {
        int difference = rank(a[i], any_case) - rank(b[i], any_case);
        if (difference != 0 || a[i] == 0) return difference;
    }
    return 0;
}

int __builtin_strcmp(const SPACE char *a, const OTHER_SPACE char *b) {
    return compare_text(a, b, ENDLESS, false);
}

int __builtin_strncmp(const SPACE char *a, const OTHER_SPACE char *b, size_t most) {
    return compare_text(a, b, most, false);
}

int __builtin_strcasecmp(const SPACE char *a, const OTHER_SPACE char *b) {
    return compare_text(a, b, ENDLESS, true);
}

int __builtin_strncasecmp(const SPACE char *a, const OTHER_SPACE char *b, size_t most) {
    return compare_text(a, b, most, true);
}

static size_t run_length(const SPACE char *text, const OTHER_SPACE char *set, bool of_members) {
    size_t length = 0;
    while (text[length] != 0 && (__builtin_strchr(set, text[length]) != 0) == of_members) length++;
    return length;
}

size_t __builtin_strspn(const SPACE char *text, const OTHER_SPACE char *set) {
    return run_length(text, set, true);
}

size_t __builtin_strcspn(const SPACE char *text, const OTHER_SPACE char *set) {
    return run_length(text, set, false);
}

SPACE char *__builtin_strpbrk(const SPACE char *text, const OTHER_SPACE char *set) {
    text += run_length(text, set, false);
    return *text != 0 ? (SPACE char *)text : 0;
}

SPACE char *__builtin_strstr(const SPACE char *text, const OTHER_SPACE char *part) {
    size_t length = __builtin_strlen(part);
    for (; compare_text(text, part, length, false) != 0; text++) {
        if (*text == 0) return 0;
    }
    return (SPACE char *)text;
}
