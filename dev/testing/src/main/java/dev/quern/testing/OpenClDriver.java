package dev.quern.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Quern's OpenCL driver, made from the test's own classes, with no class cache. */
public final class OpenClDriver {
    private static final String BUILD =
            """
            . scripts/lib/jvm.sh && . scripts/lib/driver.sh &&
            CC='cc -Werror' compile_driver quern-driver/src/main/c/icd.c test "$2" &&
            describe_driver "$1" "$2" -ea -Dquern.verify=true
            """;

    private static final class Built {
        static final Path FOLDER = build();
    }

    private OpenClDriver() {}

    /** The folder for {@code OCL_ICD_VENDORS}. */
    public static Path folder() {
        return Built.FOLDER;
    }

    /** A program that has Quern as its only OpenCL platform. */
    public static Tool run(Object... words) {
        return Tool.of(words).environment(Map.of("OCL_ICD_VENDORS", folder() + "/"));
    }

    /** Compiles a C program that uses the system's loader, and gives back {@code program}. */
    public static Path compile(Path source, Path program, String... options) {
        if (!Files.exists(Path.of("/usr/include/CL/cl.h")))
            throw Prerequisites.missing("OpenCL's headers");
        var strict = List.of("-Wall", "-Wextra", "-Werror", "-pthread", "-Wl,--as-needed");
        Tool.of("cc", strict, source, "-o", program, List.of(options), "-lOpenCL", "-ldl", "-lm")
                .run()
                .output();
        return program;
    }

    private static Path build() {
        try {
            Path folder = Files.createTempDirectory("quern driver");
            String classes = System.getProperty("java.class.path", "");
            Tool.of("bash", "-c", BUILD, "build", classes, folder)
                    .in(Checkout.ROOT)
                    .environment(Map.of("JAVA_HOME", System.getProperty("java.home", "")))
                    .run()
                    .output();
            folder.toFile().deleteOnExit();
            try (var files = Files.list(folder)) {
                files.forEach(file -> file.toFile().deleteOnExit());
            }
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
