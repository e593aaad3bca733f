// Each kernel takes 'failed', where the line of its first false check goes, and 'one', which is 1
// but not known to the compiler, so that the code runs on the device and is not folded away.
#define CHECK(...) do { if (!(__VA_ARGS__) && !*failed) *failed = __LINE__; } while (0)
#define CHECK_LANES(a, ...) CHECK(all((a) == (__VA_ARGS__)))
