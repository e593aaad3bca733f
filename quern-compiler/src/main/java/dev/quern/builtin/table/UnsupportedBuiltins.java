package dev.quern.builtin.table;

import dev.quern.builtin.Family;
import dev.quern.builtin.family.ClangFamily;
import dev.quern.builtin.family.ClangMathFamily;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** The functions that no Quern target has: of OpenCL C's optional features, and of clang's. */
final class UnsupportedBuiltins {
    private UnsupportedBuiltins() {}

    /** The feature that a function belongs to, or null if the name is not one of these. */
    static @Nullable String featureOf(String name) {
        return switch (name) {
            case "enqueue_kernel",
                    "enqueue_marker",
                    "get_default_queue",
                    "ndrange_1D",
                    "ndrange_2D",
                    "ndrange_3D",
                    "get_kernel_work_group_size",
                    "get_kernel_preferred_work_group_size_multiple",
                    "get_kernel_sub_group_count_for_ndrange",
                    "get_kernel_max_sub_group_size_for_ndrange",
                    "retain_event",
                    "release_event",
                    "create_user_event",
                    "is_valid_event",
                    "set_user_event_status",
                    "capture_event_profiling_info" ->
                    "device-side enqueue";
            case "__atomic_test_and_set", "__atomic_clear" -> "an atomic operation on one byte";
            default ->
                    name.startsWith(ClangFamily.PREFIX)
                            ? ofClang(name.substring(ClangFamily.PREFIX.length()))
                            : null;
        };
    }

    private static @Nullable String ofClang(String name) {
        if (ClangMathFamily.isTooPrecise(name)) return "a float of more than 64 bits";
        if (isComplex(name)) return "complex arithmetic";
        if (name.startsWith("alloca") || isIn(name, "malloc calloc realloc free strdup strndup"))
            return "allocating memory in a kernel";
        if (name.endsWith("_chk")
                || name.endsWith("scanf")
                || (name.endsWith("printf") && !name.equals("printf")))
            return "this part of the C library";
        if (name.startsWith("wcs") || name.startsWith("wmem")) return "a wide string";
        if (name.contains("va_") || name.equals("stdarg_start")) return "a variadic function";
        if (name.startsWith("matrix_")) return "a matrix type";
        if (isIn(name, "readcyclecounter readsteadycounter")) return "reading a clock";
        if (name.equals("set_flt_rounds")) return "changing the rounding mode";
        if (name.equals("dump_struct")) return "printing a whole struct";
        String stack =
                """
                return_address frame_address extract_return_addr frob_return_addr setjmp longjmp
                unwind_init eh_return eh_return_data_regno dwarf_cfa dwarf_sp_column
                init_dwarf_reg_size_table thread_pointer call_with_static_chain function_start
                """;
        return isIn(name, stack) ? "access to the call stack or to code" : null;
    }

    private static boolean isComplex(String name) {
        String functions =
                """
                complex cabs cacos cacosh carg casin casinh catan catanh ccos ccosh cexp cimag clog
                conj cpow cproj creal csin csinh csqrt ctan ctanh
                """;
        for (String function : Family.words(functions)) {
            if (List.of(function, function + "f", function + "l").contains(name)) return true;
        }
        return false;
    }

    private static boolean isIn(String name, String names) {
        return Family.words(names).contains(name);
    }
}
