package dev.quern.analysis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.builtin.library.Library;
import dev.quern.compiler.Compiler;
import dev.quern.compiler.Inspector;
import dev.quern.ir.Module;
import dev.quern.options.Features;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;
import java.util.stream.Collectors;

class FootprintTest {
    private static final Library LIBRARY = new Library(Features.ALL);
    private static final String PROGRAM =
            """
            typedef struct { float scale; int pitch; } Layout;
            __attribute__((noinline)) size_t id(int d) { return get_global_id(d); }
            __attribute__((noinline)) void put(global int *p, int at) { p[at] = 1; }
            kernel void k(global int *a, global int *b, int n, Layout s, int2 v,
                          write_only image2d_t image, local int *tile) {
                int x = get_global_id(0);
                BODY
            }
            """;

    private static Footprint of(String body) {
        Module module =
                new Compiler(Features.ALL)
                        .compile(PROGRAM.replace("BODY", body), "-cl-std=CL2.0")
                        .module();
        return Inspector.footprint(module.kernels().getLast(), LIBRARY);
    }

    /** Symbols that are named after an instruction or a block lose their numbers. */
    private static String accesses(String body) {
        return of(body).accesses().stream()
                .map(access -> access.mode() + " " + access.argument() + " " + access.index())
                .map(text -> text.replaceAll("(COUNTER|COMPUTED|LOADED|UNIFORM)\\(\\d+\\)", "$1"))
                .map(text -> text.replace("GLOBAL_ID(0)", "x").replace("GLOBAL_ID(1)", "y"))
                .sorted()
                .collect(Collectors.joining("; "));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    a[x] = b[x + 1];                          | READ 1 [4 + 4*x]; WRITE 0 [4*x]
                    put(b + 2, id(0));                        | WRITE 1 [4*x + 8]
                    a[mad24((int)id(1), n, x)] = 0;           | WRITE 0 [4*ARGUMENT(2)*y + 4*x]
                    a[x * s.pitch] = 0;                       | WRITE 0 [4*ARGUMENT(3+4)*x]
                    a[x * v.y] = 0;                           | WRITE 0 [4*ARGUMENT(4+4)*x]
                    a[get_global_linear_id()] = 0;            | WRITE 0 [-4*GLOBAL_OFFSET(0) + 4*x]
                    vstore_half(1.0f, x, (global half *)a);   | WRITE 0 [2*x]
                    fract(n * 0.5f, (global float *)a + x);   | WRITE 0 [4*x]
                    atomic_inc(a + b[x]);                     | ATOMIC 0 [4*LOADED]; READ 1 [4*x]
                    a[x % n] = 0;                             | WRITE 0 [4*COMPUTED]
                    a[x + b[0]] = 0;                          | READ 1 [0]; WRITE 0 [4*x + 4*UNIFORM]
                    (n ? a : b + 1)[x] = 0;                   | WRITE 0 [4*x]; WRITE 1 [4 + 4*x]
                    *(global int *)(((ulong)a + 3) & ~3) = 0; | WRITE 0 []; WRITE 1 []
                    for (int i = 0; i < n; i++) a[8 * x + i] = 0;            | WRITE 0 [32*x + 4*COUNTER]
                    a += x; for (int i = 0; i < n; i++, a += 8) *a = 0;      | WRITE 0 [32*COUNTER + 4*x]
                    write_imagef(image, 2 * (int2)(id(1), x) + 1, 0);        | WRITE 5 [1 + 2*y, 1 + 2*x]
                    """)
    void tellsWhereEachArgumentIsAccessed(String body, String expected) {
        assertEquals(expected, accesses(body));
    }

    @Test
    void anAsynchronousCopyWritesItsTarget() {
        String found = accesses("async_work_group_copy(b + 64 * get_group_id(0), tile, 64, 0);");
        assertTrue(found.startsWith("WRITE 1 [") && found.contains("256*GROUP_ID(0)"), found);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    *a = 0;                                       | 1
                    int unused = get_global_id(2); a[x] = 0;      | 1
                    a[x] = work_group_reduce_add(x);              | 1
                    a[get_global_linear_id()] = 0;                | 1
                    a[x] = id(1);                                 | 2
                    a[x] = get_local_id(1);                       | 2
                    a[get_group_id(2)] = 0;                       | 3
                    a[x] = get_global_id(n);                      | 3
                    """)
    void countsOnlyTheDimensionsThatTheProgramAsksAbout(String body, int dimensions) {
        assertEquals(dimensions, of(body).dimensions());
    }

    @Test
    void aLoopSweepsOnlyIfItsEndDependsOnTheId() {
        String sweep = "for (int i = x; i < n; i += get_global_size(0)) a[i] = 0;";
        assertTrue(of(sweep).accesses().getFirst().sweeps());
        assertEquals("WRITE 0 [4*x]", accesses(sweep));
        String planes = "for (int i = 0; i < n; i++) a[x + i * get_global_size(0)] = 0;";
        assertFalse(of(planes).accesses().getFirst().sweeps());
    }

    @Test
    void aGuardedAccessIsNotCertain() {
        List<Footprint.Access> accesses = of("a[x] = 0; if (x < n) b[x] = 0;").accesses();
        assertEquals(List.of(true, false), accesses.stream().map(a -> a.isCertain()).toList());
    }

    @Test
    void tellsWhatMoreWorkItemsWouldChange() {
        Footprint alone = of("*a = n;");
        assertFalse(alone.asksAboutRange() || alone.accumulates() || alone.cooperates());
        assertTrue(of("atomic_inc(a);").accumulates());
        assertTrue(of("*a = sub_group_reduce_add(n);").cooperates());
        assertFalse(of("a[get_local_id(0)] = 0;").tellsGroupsApart());
        assertTrue(of("a[get_group_id(0)] = 0;").tellsGroupsApart());
    }
}
