package dev.quern.front.c.pp;

import org.jspecify.annotations.Nullable;

/** The constants that clang's builtins take as arguments. */
final class ClangMacros {
    private ClangMacros() {}

    static @Nullable String body(String name) {
        return switch (name) {
            case "__ATOMIC_RELAXED" -> "0";
            case "__ATOMIC_CONSUME" -> "1";
            case "__ATOMIC_ACQUIRE" -> "2";
            case "__ATOMIC_RELEASE" -> "3";
            case "__ATOMIC_ACQ_REL" -> "4";
            case "__ATOMIC_SEQ_CST" -> "5";
            case "__MEMORY_SCOPE_SYSTEM" -> "0";
            case "__MEMORY_SCOPE_DEVICE" -> "1";
            case "__MEMORY_SCOPE_WRKGRP" -> "2";
            case "__MEMORY_SCOPE_WVFRNT" -> "3";
            case "__MEMORY_SCOPE_SINGLE" -> "4";
            case "__OPENCL_MEMORY_SCOPE_WORK_ITEM" -> "0";
            case "__OPENCL_MEMORY_SCOPE_WORK_GROUP" -> "1";
            case "__OPENCL_MEMORY_SCOPE_DEVICE" -> "2";
            case "__OPENCL_MEMORY_SCOPE_ALL_SVM_DEVICES" -> "3";
            case "__OPENCL_MEMORY_SCOPE_SUB_GROUP" -> "4";
            case "__FPCLASS_SNAN" -> "0x0001";
            case "__FPCLASS_QNAN" -> "0x0002";
            case "__FPCLASS_NEGINF" -> "0x0004";
            case "__FPCLASS_NEGNORMAL" -> "0x0008";
            case "__FPCLASS_NEGSUBNORMAL" -> "0x0010";
            case "__FPCLASS_NEGZERO" -> "0x0020";
            case "__FPCLASS_POSZERO" -> "0x0040";
            case "__FPCLASS_POSSUBNORMAL" -> "0x0080";
            case "__FPCLASS_POSNORMAL" -> "0x0100";
            case "__FPCLASS_POSINF" -> "0x0200";
            default -> null;
        };
    }
}
