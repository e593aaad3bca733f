package dev.quern.front.c.syntax;

import dev.quern.source.Diagnostic;
import dev.quern.source.Spelling;

import org.jspecify.annotations.Nullable;

import java.util.Locale;

/** Words that people bring from CUDA, C and C++, and what OpenCL C has in their place. */
public final class ForeignWords {
    private ForeignWords() {}

    /** What to do about a word that OpenCL C lacks, or null if it is not one of these. */
    private static @Nullable String advice(String word) {
        return switch (word) {
            case "__global__" -> cuda("kernel");
            case "__shared__" -> cuda("local");
            case "__constant__" -> cuda("constant");
            case "__forceinline__" -> cuda("inline");
            case "__syncthreads" -> cuda("barrier(CLK_LOCAL_MEM_FENCE)");
            case "threadIdx" -> cuda("get_local_id()");
            case "blockIdx" -> cuda("get_group_id()");
            case "blockDim" -> cuda("get_local_size()");
            case "gridDim" -> cuda("get_num_groups()");
            case "atomicAdd" -> cuda("atomic_add()");
            case "__device__", "__host__" -> "this is CUDA; OpenCL C needs no such word";
            case "template",
                    "class",
                    "namespace",
                    "using",
                    "constexpr",
                    "nullptr",
                    "static_cast",
                    "reinterpret_cast" ->
                    "this is C++; clang can turn C++ for OpenCL into LLVM IR, which Quern reads";
            case "malloc", "calloc", "free", "alloca" ->
                    "a kernel cannot allocate memory; pass it a buffer";
            case "memcpy", "memmove", "memset", "memcmp" -> "write '__builtin_" + word + "'";
            default -> null;
        };
    }

    private static String cuda(String replacement) {
        return "this is CUDA; OpenCL C has '" + replacement + "'";
    }

    /** Adds to an error about an unknown word what was most likely meant. */
    public static Diagnostic explain(Diagnostic error, String word, Iterable<String> candidates) {
        String advice = advice(word);
        if (advice != null) return error.help(advice);
        if (Spelling.closest(word, candidates) != null) return error.suggest(word, candidates);
        boolean looksLikeMacro = word.equals(word.toUpperCase(Locale.ROOT));
        return looksLikeMacro
                ? error.help("if it is a macro, define it with -D" + word + "=...")
                : error;
    }

    public static boolean contains(String word) {
        return advice(word) != null;
    }
}
