// Linked with primes.cl, the source of library-*.bc.
typedef struct { int a; short b; uchar c; } Record;

inline int twice(int x) { return 2 * x; }
static int own(void) { return 2; }

Record swap(Record record) { return (Record){twice(record.b), record.a, record.c + own()}; }
