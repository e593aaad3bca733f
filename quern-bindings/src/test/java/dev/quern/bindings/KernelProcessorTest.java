package dev.quern.bindings;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.source.BuildException;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.opentest4j.AssertionFailedError;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Finding sources, reporting on them, and keeping a class and its source in step. */
class KernelProcessorTest {
    private static final String EMPTY = "kernel void f() {}";

    private Project project;

    @BeforeEach
    void layOut(@TempDir Path folder) throws IOException {
        project = new Project(folder);
    }

    private static void assertHas(String text, String... parts) {
        for (String part : parts) assertTrue(text.contains(part), part + " is not in:\n" + text);
    }

    @Test
    void errorsAndWarningsNameTheirFileLineAndColumn() throws IOException {
        Path header = project.resource("lib/broken.h", "\r\nint g() { return missing; }\r\n");
        Path bad = project.resource("app/bad.cl", "#include <broken.h>\n" + EMPTY);
        Path odd = project.resource("odd.cl", "kernel void f() {\n  printf(\"%d\", 1.0f);\n}");
        Path unlinked = project.resource("unlinked.cl", "void g(); kernel void f() { g(); }");
        project.main(
                """
                @KernelSource(value = "bad.cl", options = "-I lib")
                @KernelSource("odd.cl")
                @KernelSource("unlinked.cl")\
                """,
                "");
        assertHas(
                project.compile(),
                "error: " + header + ":2:18: error: ",
                "int g() { return missing; }",
                bad + ":1:10: note: included from here",
                "warning: " + odd + ":2:3: warning: ",
                "error: " + unlinked + ":1:");
    }

    @Test
    void aFaultyRequestSaysWhatIsWrong() throws IOException {
        project.resource("good.cl", EMPTY);
        project.resource("none.cl", "int g() { return 0; }");
        project.main(
                """
                @KernelSource("absent.cl")
                @KernelSource("none.cl")
                @KernelSource(value = "good.cl", options = "--nonsense")
                @KernelSource(value = "good.cl", name = "a.B")
                @KernelSource(value = "good.cl", name = "Main")
                @KernelSource("good.cl")
                @KernelSource("/good.cl")\
                """,
                "");
        assertHas(
                project.compile(),
                "error: cannot find the resource 'absent.cl'",
                "looked for app/absent.cl and absent.cl in " + project.resources,
                "-Aquern.resources=FOLDER",
                "'none.cl' has no kernel",
                "'--nonsense'",
                "'a.B' cannot be the simple name of a class",
                "there is already a class app.Main",
                "there is already a class app.GoodKernels");
    }

    @Test
    void sourcesAreFoundWhereBuildsKeepThem() throws IOException {
        Path named = project.root.resolve("kernels");
        Path library = project.root.resolve("library");
        Project.write(named.resolve("named.cl"), EMPTY);
        Project.write(library.resolve("lib/shared.cl"), "#include \"../top.h\"");
        Project.write(library.resolve("top.h"), EMPTY);
        Project.write(project.classes.resolve("copied.cl"), EMPTY);
        Project.write(project.sources.resolve("app/beside.cl"), EMPTY);
        Project.write(
                project.sources.resolve("app/package-info.java"),
                "/** Kernels. */ @dev.quern.runtime.KernelSource(\"beside.cl\") package app;");
        project.classPath += File.pathSeparator + library;
        project.main(
                "@KernelSource(\"named.cl\") @KernelSource(\"lib/shared.cl\") @KernelSource(\"copied.cl\")",
                "");
        assertEquals("", project.compile("-Aquern.resources=" + named));
        for (String name : List.of("Named", "Shared", "Copied", "Beside"))
            assertTrue(
                    Files.exists(project.classes.resolve("app/" + name + "Kernels.class")), name);
    }

    @Test
    void anOldClassRunsANewBodyButRefusesNewParameters() throws Throwable {
        String kernel =
                "#include \"s.h\"\nkernel void f(global int *out, S s, int a, int b) { *out = s.x + a - b; }";
        String header = "typedef struct { int x, y; } S;";
        project.resource("s.h", header);
        Path file = project.resource("my.cl", kernel);
        project.main(
                "@KernelSource(\"my.cl\")",
                """
                var out = TypedBuffer.of(device, new int[1]);
                new MyKernels(device, "-w").f(Range.of(1), out, new MyKernels.S(1, 0), 5, 3);
                assertEquals(3, out.get(0));
                """);
        project.compileAndRun();

        project.resource("my.cl", "kernel void added() {}\n" + kernel.replace("a - b", "a * b"));
        assertHas(assertThrows(AssertionFailedError.class, project::run).getMessage(), "<16>");

        for (String edited :
                List.of(
                        kernel.replace("int a, int b", "int b, int a"),
                        kernel.replace("global int", "global float"),
                        kernel.replace("void f", "void g"))) {
            project.resource("my.cl", edited);
            assertRefused("app.MyKernels is out of date: kernel 'f' of 'my.cl'");
        }
        project.resource("my.cl", kernel);
        project.resource("s.h", header.replace("x, y", "y, x"));
        assertRefused("is out of date");

        Files.delete(file);
        assertRefused("needs the resource 'my.cl'");
    }

    @Test
    void aModuleNeedsToOpenOnlyItsOwnRecords() throws Throwable {
        Project.write(
                project.sources.resolve("module-info.java"),
                "/** The application. */ module app {}");
        Project.write(
                project.classes.resolve("app/my.cl"),
                "typedef struct { int x; } S; kernel void f(global S *s, S by) { s->x += by.x; }");
        project.main(
                "@KernelSource(\"my.cl\")",
                """
                record Own(int x) {}
                var hidden = assertThrows(ArgumentException.class, () -> device.buffer(List.of(new Own(1))));
                assertEquals("record 'Own' is hidden in module app: add 'opens app;' to its module-info.java",
                        hidden.getMessage());
                var s = TypedBuffer.allocate(device, MyKernels.S.class, 1);
                new MyKernels(device).f(Range.of(1), s, new MyKernels.S(4));
                assertEquals(new MyKernels.S(4), s.get(0));
                """);
        assertEquals("", project.compile("--add-reads", "app=ALL-UNNAMED"));
        project.runAsModule();
    }

    private void assertRefused(String message) {
        assertHas(assertThrows(BuildException.class, project::run).getMessage(), message);
    }
}
