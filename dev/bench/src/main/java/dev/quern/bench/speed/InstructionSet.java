package dev.quern.bench.speed;

import java.util.Map;

/** The instructions that Quern and its peers are all held to. */
enum InstructionSet {
    HOST,
    AVX2;

    /** The name of Quern's device, with its options. */
    String device() {
        return this == HOST ? "cpu" : "cpu:isa=avx2";
    }

    /** The variables that tell the peers. */
    Map<String, String> environment() {
        if (this == HOST) return Map.of();
        return Map.of(
                "POCL_LLVM_CPU_NAME", "haswell",
                "POCL_KERNELLIB_NAME", "avx2",
                "CL_CONFIG_CPU_TARGET_ARCH", "core-avx2");
    }
}
