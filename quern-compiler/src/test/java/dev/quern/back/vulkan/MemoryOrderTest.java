package dev.quern.back.vulkan;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The orders and scopes of a module's atomics and barriers. Scope 1 is the device's. */
class MemoryOrderTest {
    private static String instructions(String body, String regex) {
        String source =
                "kernel void k(global atomic_int *a, global int *p, local int *l, int n) { %s; }"
                        .formatted(body);
        return Pattern.compile(regex)
                .matcher(Spirv.disassemble(source, "-cl-std=CL2.0", ""))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.joining(" "))
                .replace("%uint_", "");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    atomic_store(a, 1); *p = atomic_load(a + 1)                     | Exchange Or
                    *p = atomic_load_explicit(a, memory_order_seq_cst)              | Or
                    *p = atomic_load_explicit(a, (memory_order)n)                   | Or
                    atomic_compare_exchange_strong(a, p, 1)                         | Or CompareExchange
                    *p = atomic_load_explicit(a, memory_order_acquire)              | Load
                    atomic_store_explicit(a, 1, memory_order_release)               | Store
                    atomic_cmpxchg(p, 0, 1)                                         | CompareExchange
                    """)
    void sequentialAtomicsAreAllReadModifyWrites(String body, String expected) {
        assertEquals(expected, instructions(body, "(?<=OpAtomic)\\w+"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    atomic_inc(l)                                           | 0
                    l[1] = 1; mem_fence(CLK_LOCAL_MEM_FENCE); atomic_inc(l) | 328
                    """)
    void aLocalFenceOrdersTheAtomicsAroundIt(String body, String semantics) {
        assertEquals(
                semantics, instructions(body, "(?<=OpAtomicIAdd %uint %\\w{1,9} %uint_2 )\\S+"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    barrier(CLK_GLOBAL_MEM_FENCE)                                       | 2 2
                    work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_work_group)   | 2 2
                    work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device)       | 2 1
                    work_group_barrier(CLK_GLOBAL_MEM_FENCE, (memory_scope)n)           | 2 1
                    work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_device)        | 2 2
                    sub_group_barrier(CLK_GLOBAL_MEM_FENCE)                             | 3 3
                    sub_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group)     | 3 1
                    sub_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device)        | 3 1
                    """)
    void aBarrierHasAtLeastTheScopeThatItAsksFor(String body, String scopes) {
        assertEquals(scopes, instructions(body, "(?<=Barrier )\\S+ \\S+"));
    }
}
