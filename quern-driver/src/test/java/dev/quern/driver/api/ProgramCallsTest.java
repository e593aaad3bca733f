package dev.quern.driver.api;

import static dev.quern.driver.api.EntryPoint.*;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.opencl.CL30.*;

import static java.lang.foreign.ValueLayout.*;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Building, compiling, linking, and binaries. */
class ProgramCallsTest {
    private static final String STORE = "kernel void k(global int *a) { *a = VALUE; }";

    @AutoClose private final Host host = new Host("cpu");

    private int run(long program) {
        long a = host.buffer(0);
        long kernel = host.kernel(program, "k", a);
        host.launch(kernel, 1);
        host.ok(clReleaseKernel, kernel);
        return host.read(a)[0];
    }

    private long buildInfo(long program, int query) {
        return host.number(clGetProgramBuildInfo, program, host.device, query);
    }

    private byte[] binaryOf(long program) {
        MemorySegment bytes =
                host.memory(host.number(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES));
        host.ok(clGetProgramInfo, program, CL_PROGRAM_BINARIES, Long.BYTES, host.list(bytes));
        return bytes.toArray(JAVA_BYTE);
    }

    private static long load(Host host, int status, byte[] binary) {
        MemorySegment each = host.ints(1);
        long program =
                host.makeWith(
                        status,
                        clCreateProgramWithBinary,
                        host.context,
                        1,
                        host.list(host.device),
                        host.list(binary.length),
                        host.list((Object) binary),
                        each);
        assertEquals(status, each.get(JAVA_INT, 0));
        return program;
    }

    private long compile(String source) {
        long program = host.source(source);
        host.ok(clCompileProgram, program);
        return program;
    }

    private long link(int status, String options, long... inputs) {
        return host.makeWith(
                status, clLinkProgram, host.context, 0, 0, options, inputs.length, inputs, 0, 0);
    }

    @Test
    void aSourceIsJoinedAsHostsGiveIt() {
        long[] pieces =
                host.list("\uFEFFkernel void k(global int *a) // é\r\n", "{ *a = 4;and more", " }");
        long program =
                host.make(clCreateProgramWithSource, host.context, 3, pieces, host.list(0, 9, 3));
        assertEquals(
                "\uFEFFkernel void k(global int *a) // é\r\n{ *a = 4; }",
                host.text(clGetProgramInfo, program, CL_PROGRAM_SOURCE));
        host.ok(clBuildProgram, program);
        assertEquals(4, run(program));
    }

    @Test
    void aFailedBuildHasALogAndCanBeTriedAgain() {
        long program = host.source(STORE);
        var built = new ArrayList<Long>();
        long callback =
                host.callback(words -> built.add(buildInfo(words[0], CL_PROGRAM_BUILD_STATUS)));
        host.gives(
                CL_INVALID_BUILD_OPTIONS, clBuildProgram, program, 0, 0, "-cl-fast-relaxed-maths");
        assertTrue(host.log(program).contains("did you mean '-cl-fast-relaxed-math'?"));
        host.gives(CL_BUILD_PROGRAM_FAILURE, clBuildProgram, program, 0, 0, "", callback, 0);
        assertTrue(host.log(program).startsWith("<source>:1:37: error:"), host.log(program));
        host.makeWith(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel, program, "k");
        host.ok(clBuildProgram, program, 0, 0, "-D VALUE=5", callback, 0);
        assertEquals(List.of((long) CL_BUILD_ERROR, (long) CL_BUILD_SUCCESS), built);
        assertEquals("", host.log(program));
        assertEquals(5, run(program));
        host.ok(clBuildProgram, program, 0, 0, "-DVALUE=6");
        assertEquals(6, run(program));
        host.kernel(program, "k");
        host.gives(CL_INVALID_OPERATION, clBuildProgram, program, 0, 0, "-DVALUE=7");
    }

    @Test
    void theDefaultLanguageIs12ButLaterSourcesBuild() {
        assertEquals(120, run(host.build(STORE, "-DVALUE=__OPENCL_C_VERSION__")));
        assertEquals(300, run(host.build(STORE, "-DVALUE=__OPENCL_C_VERSION__ -cl-std=CL3.0")));
        assertEquals(3, run(host.build(STORE, "-DVALUE=work_group_reduce_add(3)")));
    }

    @Test
    void headersComeFromProgramsAndFolders(@TempDir Path folder) throws IOException {
        Path spaced = Files.createDirectory(folder.resolve("my headers"));
        Files.writeString(spaced.resolve("b.h"), "#define B 20\n");
        long program =
                host.source("#include \"dir/a.h\"\n#include <b.h>\n#define VALUE A + B\n" + STORE);
        long[] headers = {host.source("#define A 1"), host.source("#define A 2")};
        host.ok(
                clCompileProgram,
                program,
                0,
                0,
                "-I \"" + spaced + "\"",
                2,
                headers,
                host.list("dir/a.h", "dir/a.h"));
        assertEquals(21, run(link(CL_SUCCESS, "", program)));
    }

    @Test
    void objectsAndLibrariesLinkAfterBeingSaved() {
        long caller = compile("int f(void); kernel void k(global int *a) { *a = f(); }");
        long broken = link(CL_LINK_PROGRAM_FAILURE, "", caller);
        assertTrue(host.log(broken).contains("'f'"), host.log(broken));
        long library =
                link(
                        CL_SUCCESS,
                        "-create-library -enable-link-options",
                        compile("int g(void); int f(void) { return g(); }"),
                        compile("int g(void) { return 8; }"));
        library = load(host, CL_SUCCESS, binaryOf(library));
        assertEquals(CL_PROGRAM_BINARY_TYPE_LIBRARY, buildInfo(library, CL_PROGRAM_BINARY_TYPE));
        long linked =
                link(
                        CL_SUCCESS,
                        "-cl-fast-relaxed-math",
                        load(host, CL_SUCCESS, binaryOf(caller)),
                        library);
        assertEquals(8, run(linked));
        link(CL_INVALID_LINKER_OPTIONS, "-enable-link-options", caller);
        link(CL_INVALID_OPERATION, "", linked, caller);
    }

    @Test
    void aDamagedOrForeignBinaryIsInvalid() {
        byte[] good = binaryOf(host.build(STORE, "-DVALUE=1"));
        var random = new Random(2);
        for (int i = 0; i < 200; i++) {
            byte[] changed = good.clone();
            changed[i < 40 ? i : random.nextInt(good.length)] ^= (byte) (1 << random.nextInt(8));
            load(host, CL_INVALID_BINARY, changed);
            load(host, CL_INVALID_BINARY, Arrays.copyOf(good, 1 + random.nextInt(good.length - 1)));
        }
        for (String foreign : List.of("\177ELF\2\1\1", STORE, "BC\300\336\65\24"))
            load(host, CL_INVALID_BINARY, foreign.getBytes(StandardCharsets.ISO_8859_1));
    }

    /** Applications keep binaries, so this one must load for good. Its source is beside it. */
    @ParameterizedTest
    @ValueSource(strings = {"cpu", "debug", "vulkan"})
    void aStoredBinaryRunsOnEveryDevice(String device) throws IOException {
        try (var other = new Host(device);
                InputStream in = getClass().getResourceAsStream("stored-v2.bin")) {
            long program = load(other, CL_SUCCESS, in.readAllBytes());
            other.ok(clBuildProgram, program);
            assertEquals(
                    "sums;sample;say",
                    other.text(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES));
            long out = other.buffer(0, 0);
            long sums = other.kernel(program, "sums", out, other.buffer(1, 2, 3, 4, 5, 6, 7, 8));
            other.ok(clSetKernelArg, sums, 2, 16, 0);
            other.ok(clSetKernelArg, sums, 3, 8, new int[] {10, Float.floatToIntBits(9)});
            other.launch(sums, 8);
            assertArrayEquals(
                    new int[] {10 * (2 + 6 + 15 + 28) + 3, 10 * (10 + 18 + 35 + 56) + 3},
                    other.read(out));
            assertEquals("Terms", other.text(clGetKernelArgInfo, sums, 3, CL_KERNEL_ARG_TYPE_NAME));
            long image =
                    other.make(
                            clCreateImage2D,
                            other.context,
                            CL_MEM_COPY_HOST_PTR,
                            new int[] {CL_R, CL_FLOAT},
                            2,
                            1,
                            0,
                            new float[] {4, 8});
            other.launch(other.kernel(program, "sample", out, image), 1);
            assertEquals(6, other.read(out)[0]);
        }
    }
}
