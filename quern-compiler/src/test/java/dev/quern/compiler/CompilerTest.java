package dev.quern.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.options.Features;
import dev.quern.source.BuildException;

import org.junit.jupiter.api.Test;

class CompilerTest {
    private final Compiler compiler = new Compiler(Features.ALL);

    private String log(String text, String options) {
        return assertThrows(BuildException.class, () -> compiler.compile(text, options))
                .getMessage();
    }

    @Test
    void aFaultInAFormatPointsAtItsCall() {
        String log = log("kernel void k(void) {\n  printf(\"%d\");\n}", "-Werror");
        assertTrue(log.startsWith("<source>:2:3: error: "), log);
    }

    @Test
    void warningsComeBackUnlessTheOptionsSayOtherwise() {
        String text = "#warning careful\nkernel void k(void) {}";
        assertEquals(
                "[<source>:1:2: warning: careful [-W#warnings]]",
                compiler.compile(text, "").warnings().toString());
        assertTrue(compiler.compile(text, "-w -Werror").warnings().isEmpty());
        assertTrue(log(text, "-Werror").contains("error: careful [-Werror,-W#warnings]"));
    }

    @Test
    void aGeneratedSumOfThousandsOfTermsCompiles() {
        String text = "kernel void k(global int *p, int x) { *p = x" + " + x".repeat(5000) + "; }";
        assertEquals(1, compiler.compile(text, "").module().kernels().size());
    }
}
