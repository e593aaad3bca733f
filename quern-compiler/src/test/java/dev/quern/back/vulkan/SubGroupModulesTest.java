package dev.quern.back.vulkan;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.back.vulkan.model.BufferPieces;
import dev.quern.back.vulkan.model.SubGroupLayout;
import dev.quern.back.vulkan.model.SubGroupLayout.Arithmetic;
import dev.quern.builtin.library.Library;
import dev.quern.compiler.Compiler;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.options.VulkanOptions;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.EnumSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a module with sub-groups asks of its driver. */
class SubGroupModulesTest {
    private static final Library LIBRARY = new Library(VulkanOptions.DEFAULT.features());

    private static String distinct(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .distinct()
                .sorted()
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    float  | sub_group_reduce_add         | 32 | WHOLE           | FAdd
                    half   | sub_group_scan_inclusive_min | 32 | WHOLE           | FMin
                    char   | sub_group_scan_exclusive_max | 32 | WHOLE           | SMax
                    int    | work_group_reduce_add        | 32 | WHOLE           | IAdd
                    ulong  | sub_group_reduce_min         | 32 | WHOLE LONG      | UMin
                    ulong  | sub_group_reduce_min         | 32 | WHOLE           | Ballot Shuffle
                    int    | sub_group_reduce_add         | 32 | LONG            | Ballot Shuffle
                    int    | sub_group_reduce_add         | 64 | CLUSTERED       | IAdd
                    int    | sub_group_reduce_add         | 64 | WHOLE           | Ballot Shuffle
                    int    | sub_group_scan_inclusive_add | 64 | WHOLE CLUSTERED | Ballot Shuffle
                    double | work_group_reduce_add        |  0 | WHOLE CLUSTERED | ''
                    """)
    void reductionsAreTheDriversWhereItHasThem(
            String type, String function, int lanes, String classes, String expected) {
        String source =
                """
                #pragma OPENCL EXTENSION cl_khr_fp16 : enable
                kernel void k(global %s *p) { p += get_global_id(0); *p = %s(*p); }
                """
                        .formatted(type, function);
        var arithmetic = EnumSet.noneOf(Arithmetic.class);
        for (String name : classes.split(" ", -1)) arithmetic.add(Arithmetic.valueOf(name));
        Module module = new Compiler(LIBRARY.features()).compile(source, "-cl-std=CL3.0").module();
        var layout = new SubGroupLayout(32, lanes, arithmetic);
        byte[] spirv =
                VulkanCompiler.compile(
                        module,
                        BuildOptions.NONE,
                        VulkanOptions.DEFAULT,
                        LIBRARY,
                        null,
                        layout,
                        BufferPieces.NONE,
                        null);
        assertEquals(expected, distinct("(?<=OpGroupNonUniform)\\w+", Spirv.disassemble(spirv)));
    }

    @ParameterizedTest
    @CsvSource({
        "'', NumSubgroups SubgroupId SubgroupLocalInvocationId SubgroupSize",
        "-lanes-follow-ids, SubgroupLocalInvocationId SubgroupSize"
    })
    void aModuleForAnyHostAsksWhereItsLanesAre(String flags, String expected) {
        String source =
                """
                kernel void any(global int *p) { p[get_global_id(0)] = sub_group_reduce_add(1); }
                __attribute__((intel_reqd_sub_group_size(16)))
                kernel void sixteen(global int *p) { while (sub_group_any(p[get_global_id(0)]--)) {} }
                """;
        String text = Spirv.disassemble(source, "-cl-std=CL3.0", flags);
        assertEquals(expected, distinct("(?<=BuiltIn )\\w*Subgroup\\w*", text));
    }
}
