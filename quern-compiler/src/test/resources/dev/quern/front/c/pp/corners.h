// Rescanning, and names that are not replaced again.
#define self self + 1
#define ping pong ping
#define pong ping pong
#define id(x) x
#define call(f) f(2)
#define open id(
#define chain(a) a * link
#define link(a) chain(a)
#define nothing
#define defer(m) m nothing
self ping id(self) id(id)(3) call(id) id(call)(id) open 4) chain(1)(2)(3);
id
(
  5
) id nothing (6) id(defer(id)(7)) id;
#define lost id(lost
lost);

// Stringification.
#define str(x) #x
#define xstr(x) str(x)
#define pair(a, b) [a] [ b]
#define all(...) #__VA_ARGS__
str(  a  +/**/b
 c ) str("q\"\\" '\'' \n) str() xstr(pair(,)) xstr(pair( 1 , 2 )) all(a,b ,  c) all()
xstr(x nothing+nothing y) xstr(id(a)id(b) id( c)) xstr(dir/id(name).h)

// Pasting.
#define cat(a, b) a ## b
#define xcat(a, b) cat(a, b)
#define cat3(a, b, c) x a ## b ## c y
#define hashes # ## #
cat(1, e) xcat(cat(1, e), +) cat(<, <=) cat(., 5f) cat(,) cat(a b, c d) cat(self, self)
cat3(,,) cat3(1,,) cat3(,2,) cat3(,,3) cat3(1,,3) cat(i, d)(8) cat(, self) xstr(a hashes b)
xcat(n, __COUNTER__) xcat(n, __COUNTER__) xcat(line, __LINE__)

// Variable arguments.
#define say(format, ...) print(format, ## __VA_ARGS__)
#define named(first, rest...) f(first, ##rest) g(rest)
#define optional(a, ...) h(a __VA_OPT__(, (a) __VA_ARGS__))
#define third(a, b, c, ...) c
#define count(...) third(__VA_ARGS__, 2, 1)
#define none() 9
say("a") say("a",) say("a", self, (1, 2)) named(1) named(1, 2, 3)
optional(1) optional(1, nothing) optional(1, 2) count(a) count(a, b) none() none( )

// Conditions.
#define has_id defined(id)
#if has_id && defined self && !defined(other) && other == 0 && true
a1
#endif
#if -1 < 0u || (0 && 1 / 0) || (1 ? 0 : 1 % 0)
wrong
#elif (1 ? -1 : 0u) > 0 && -7 / 2 == -3 && -8 >> 1 == -4 && 0xffffffffffffffff > 0
a2
#elif 1 / 0
#else
wrong
#endif
#if 'a' == 97 && '\n' == 10 && '\377' < 0 && '\x41' == 65 && 010 == 8 && 0b11 == 3LL && ~0 == -1
a3
#endif
#if 0
it's skipped
and so is /*
#endif
*/ "/*" \
#endif
#unknown
#if 1
#else
#endif
/* first */ # else
a4
#endif
#if __has_include(".gitignore") && !__has_include(<absent.h>) && __has_attribute(__packed__)
#if __has_builtin(__builtin_clz) && !__has_builtin(absent) && !__has_feature(absent)
a5
#endif
#endif
id(
#ifdef id
a6
#endif
)

// Spelling.
#def\
ine joi\
ned 1\
0
joined +\
= 0x1p-3f 1.e+5 1..2 a.b...c x+++y // a comment \
that goes on
%:define digraphs <: :> <% %>
digraphs ??( ??) ??! "??/n" ? ?? $name
#
#pragma push_macro("joined")
#undef joined
joined
#pragma pop_macro("joined")
joined
#line 70 "other.cl"
__LINE__ __FILE__
# 9 "marker.cl"

__LINE__ __FILE__
