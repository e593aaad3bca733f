package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

class TestCommandTest {
    private static final String COPY =
            """
            /*!
            [config]
            build_options: -D T=%1$s
            kernel_name: copy
            %4$s
            [test]
            name: copied
            arg_in: 1 %1$s %2$s
            arg_out: 0 buffer %1$s[1] %3$s
            !*/
            kernel void copy(global T *out, T value) { *out = value; }
            """;

    @TempDir Path folder;

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    /** The file's line of the report, without its path. */
    private String verdict(String text) throws IOException {
        Path file = write("case.cl", text);
        String line =
                quern("test", "--device", "debug", file).out().lines().findFirst().orElseThrow();
        return line.replace(" " + file, "");
    }

    @ParameterizedTest
    @CsvSource({
        "float, -0, 0, PASS",
        "float, nan, -nan, PASS",
        "float, 1, nan tolerance 16777216 ulp, FAIL",
        "float, nan, 1 tolerance 16777216 ulp, FAIL",
        "float, -inf, inf tolerance 2, FAIL",
        "float, 0x1.fffffep127, inf tolerance 4 ulp, FAIL",
        "float, inf, 0x1.fffffep127 tolerance 4 ulp, FAIL",
        "float, 0x1.000004p0, 1 tolerance 2 ulp, PASS",
        "float, 0x1.000006p0, 1 tolerance 2 ulp, FAIL",
        "float, 1.05, 1 tolerance 0.1, PASS",
        "float, 1000, 1 tolerance 0.1, FAIL",
        "half, 0x1.004p0, 1 tolerance 1 ulp, PASS",
        "half, 0x1.008p0, 1 tolerance 1 ulp, FAIL",
        "half, 0x1p-24, 0 tolerance 1 ulp, PASS",
        "double, 0x1.0000000000001p0, 1, FAIL",
        "int, -1, 1 tolerance 2, PASS",
        "uint, 0xffffffff, 1 tolerance 2, FAIL",
        "long, 0x7fffffffffffffff, -0x8000000000000000 tolerance 1, FAIL",
        "ulong, 0xfffffffffffffffe, 0xffffffffffffffff, FAIL",
        "int3, 1 2 1, repeat 1 2, PASS"
    })
    void comparesStrictly(String type, String value, String expected, String verdict)
            throws IOException {
        assertEquals(verdict, verdict(COPY.formatted(type, value, expected, "")).substring(0, 4));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    1 3 |                                    | FAIL: copied: argument 0[0].s1 is 2, expected 3 (1 of 2 values wrong)
                    1   |                                    | FAIL: line 9: expected 2 values, found 1
                    1 x |                                    | FAIL: line 9: 'x' is not an integer
                    1 2 | globl_size: 1 0 0                  | FAIL: line 5: [config] has no key 'globl_size'; did you mean 'global_size'?
                    1 2 | expect_build_fail: true            | FAIL: the build should have failed
                    1 2 | require_device_extensions: cl_none | SKIP: needs cl_none
                    1 2 | device_regex: gfx.*                | SKIP: needs a device named gfx.*
                    1 2 | local_size: 1000000 0 0            | SKIP: needs larger work-groups
                    """)
    void saysWhy(String expected, String config, String line) throws IOException {
        assertEquals(
                line,
                verdict(COPY.formatted("int2", "1 2", expected, config == null ? "" : config)));
    }

    @Test
    void aTestIsLeftOutIfItAloneNeedsAnExtension() throws IOException {
        String wrong = "[test]\narg_in: 1 int 1\narg_out: 0 buffer int[1] 2\n";
        String needy = wrong + "require_device_extensions: ";
        assertEquals("PASS", verdict(COPY.formatted("int", "1", "1", needy + "cl_none")));
        assertEquals(
                "FAIL",
                verdict(COPY.formatted("int", "1", "1", needy + "cl_khr_fp64")).substring(0, 4));
    }

    @Test
    void readsContinuedLinesAndFilesSavedOnWindows() throws IOException {
        String text = COPY.formatted("int2", "1 \\ # déjà vu\n 2", "1 2", "");
        assertEquals("PASS", verdict("\uFEFF" + text.replace("\n", "\r\n")));
    }

    @Test
    void aProgramThatNoFileCanBeNamedIsTheFilesFault() throws IOException {
        write("a.program_test", "[config]\nprogram_source_file: a\0b\n");
        assertLinesMatch(
                List.of("FAIL .*: line 2: .*not a file name: .*", "0 passed, 1 failed, 0 skipped"),
                quern("test", "--device=debug", folder).out().lines().toList());
    }

    @Test
    void reportsAFolderInOrder() throws IOException {
        write("a.cl", COPY.formatted("int", 1, 2, ""));
        write("b.program_test", "[config]\nprogram_source_file: b.inc\n");
        write("b.inc", "kernel void k() {}");
        write("c.cl", COPY.formatted("int", 1, 1, "clc_version_min: 40"));
        write("d.cl", "/*!\n[config]\n!*/\nkernel void k() { oops; }");
        Invocation run = quern("test", "--device=debug", "-j4", folder);
        assertLinesMatch(
                List.of(
                        "FAIL .*a.cl: copied: .*",
                        "PASS .*b.program_test",
                        "SKIP .*c.cl: needs OpenCL C 4.0",
                        "FAIL .*d.cl: the build failed: .*d.cl:4:19: error: .*",
                        "1 passed, 2 failed, 1 skipped"),
                run.out().lines().toList());
        run.assertFails(Exit.FAULT, "{ oops; }");
    }

    @Test
    void findingNothingIsAFailure() {
        quern("test", folder).assertFails(Exit.FAULT, "found no");
    }
}
