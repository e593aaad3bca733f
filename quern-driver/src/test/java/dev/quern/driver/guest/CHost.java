package dev.quern.driver.guest;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.testing.Checkout;
import dev.quern.testing.OpenClDriver;
import dev.quern.testing.Tool;

import java.nio.file.Path;

/** A C program of this package's resources, whose argument names one of its cases. */
record CHost(Path program) {
    static final Path SOURCES =
            Checkout.ROOT.resolve("quern-driver/src/test/resources/dev/quern/driver/guest");

    static CHost compile(String name, Path folder) {
        return new CHost(OpenClDriver.compile(SOURCES.resolve(name + ".c"), folder.resolve(name)));
    }

    Tool tool(String name) {
        return OpenClDriver.run(program, name).in(program.getParent());
    }

    /** Runs a case that checks itself, and prints nothing if it holds. */
    static void assertHolds(Tool host) {
        assertEquals(new Tool.Result(0, "", ""), host.run());
    }
}
