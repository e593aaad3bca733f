package dev.quern.driver.api;

import static dev.quern.driver.api.EntryPoint.*;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.opencl.CL30.*;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.quern.Quern;
import dev.quern.Target;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Programs from SPIR-V. */
class IlCallsTest {
    private static final String STORE = "kernel void k(global int *a) { *a = 7; }";

    /** Its kernel stores {@code twice(base)}. It imports both, and exports {@code add}. */
    private static final String LINKED =
            """
            OpCapability Addresses
            OpCapability Kernel
            OpCapability Linkage
            OpMemoryModel Physical64 OpenCL
            OpEntryPoint Kernel %k "k"
            OpDecorate %base LinkageAttributes "base" Import
            OpDecorate %twice LinkageAttributes "twice" Import
            OpDecorate %add LinkageAttributes "add" Export
            OpDecorate %extra SpecId 3
            %void = OpTypeVoid
            %int = OpTypeInt 32 0
            %global = OpTypePointer CrossWorkgroup %int
            %constant = OpTypePointer UniformConstant %int
            %unary = OpTypeFunction %int %int
            %binary = OpTypeFunction %int %int %int
            %kernel = OpTypeFunction %void %global
            %extra = OpSpecConstant %int 0
            %base = OpVariable %constant UniformConstant
            %twice = OpFunction %int None %unary
            %n = OpFunctionParameter %int
            OpFunctionEnd
            %add = OpFunction %int None %binary
            %x = OpFunctionParameter %int
            %y = OpFunctionParameter %int
            %start = OpLabel
            %sum = OpIAdd %int %x %y
            %more = OpIAdd %int %sum %extra
            OpReturnValue %more
            OpFunctionEnd
            %k = OpFunction %void None %kernel
            %out = OpFunctionParameter %global
            %entry = OpLabel
            %loaded = OpLoad %int %base
            %result = OpFunctionCall %int %twice %loaded
            OpStore %out %result
            OpReturn
            OpFunctionEnd
            """;

    @AutoClose private final Host host = new Host("cpu");

    @TempDir Path folder;

    private long create(int status, byte[] module) {
        return host.makeWith(status, clCreateProgramWithIL, host.context, module, module.length);
    }

    private long linkedModule() throws IOException {
        Path file = folder.resolve("a.spv");
        Tool.of("spirv-as", "--target-env", "spv1.2", "-", "-o", file).input(LINKED).run().output();
        return create(CL_SUCCESS, Files.readAllBytes(file));
    }

    private int run(long program) {
        long a = host.buffer(0);
        host.launch(host.kernel(program, "k", a), 1);
        return host.read(a)[0];
    }

    private long link(int status, Object... programs) {
        for (Object program : programs) host.ok(clCompileProgram, program);
        return host.makeWith(
                status,
                clLinkProgram,
                host.context,
                0,
                0,
                0,
                programs.length,
                host.list(programs),
                0,
                0);
    }

    @Test
    void aModuleIsBuiltRunAndGivenBack() {
        assertEquals(
                "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4",
                host.text(clGetDeviceInfo, host.device, CL_DEVICE_IL_VERSION));
        assertEquals(
                5 * 68,
                host.answer(clGetDeviceInfo, host.device, CL_DEVICE_ILS_WITH_VERSION).byteSize());
        byte[] module = Quern.compile(STORE, Target.opencl()).bytes();
        long program = create(CL_SUCCESS, module);
        host.ok(clBuildProgram, program);
        assertEquals(7, run(program));
        assertArrayEquals(
                module, host.answer(clGetProgramInfo, program, CL_PROGRAM_IL).toArray(JAVA_BYTE));
        assertEquals("", host.text(clGetProgramInfo, program, CL_PROGRAM_SOURCE));
        assertEquals(
                0, host.answer(clGetProgramInfo, host.source(STORE), CL_PROGRAM_IL).byteSize());
    }

    @Test
    void onlyAWholeModuleOfKernelsIsTaken() {
        byte[] module = Quern.compile(STORE, Target.opencl()).bytes();
        host.makeWith(CL_INVALID_CONTEXT, clCreateProgramWithIL, host.queue, module, module.length);
        host.makeWith(CL_INVALID_VALUE, clCreateProgramWithIL, host.context, 0, module.length);
        host.makeWith(CL_INVALID_VALUE, clCreateProgramWithIL, host.context, module, 0);
        host.makeWith(CL_INVALID_VALUE, clCreateProgramWithIL, host.context, STORE, STORE.length());
        create(CL_INVALID_VALUE, Arrays.copyOf(module, module.length - Integer.BYTES));
        create(CL_INVALID_VALUE, Quern.compile(STORE, Target.vulkan()).bytes());
    }

    @Test
    void aModuleLinksWithSourceInBothDirectionsAsItWasSpecialized() throws IOException {
        long module = linkedModule();
        long source =
                host.source(
                        "constant int base = 20; int add(int, int); int twice(int n) { return add(n, n); }");
        assertEquals(40, run(link(CL_SUCCESS, module, source)));
        host.ok(clSetProgramSpecializationConstant, module, 3, Integer.BYTES, new int[] {-1});
        assertEquals(39, run(link(CL_SUCCESS, module, source)));
        assertTrue(host.log(link(CL_LINK_PROGRAM_FAILURE, module)).contains("never defined"));
        host.gives(CL_BUILD_PROGRAM_FAILURE, clBuildProgram, module);
        assertTrue(host.log(module).contains("never defined"));
    }

    @Test
    void aSpecializationIsChecked() throws IOException {
        long module = linkedModule();
        int[] value = {1, 2};
        host.gives(
                CL_INVALID_SPEC_ID,
                clSetProgramSpecializationConstant,
                module,
                4,
                Integer.BYTES,
                value);
        host.gives(
                CL_INVALID_VALUE, clSetProgramSpecializationConstant, module, 3, Long.BYTES, value);
        host.gives(
                CL_INVALID_VALUE, clSetProgramSpecializationConstant, module, 3, Integer.BYTES, 0);
        host.gives(
                CL_INVALID_PROGRAM,
                clSetProgramSpecializationConstant,
                host.source(STORE),
                3,
                Integer.BYTES,
                value);
    }
}
