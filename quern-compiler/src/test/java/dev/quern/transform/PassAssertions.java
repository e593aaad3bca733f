package dev.quern.transform;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.text.IrPrinter;
import dev.quern.ir.text.IrReader;
import dev.quern.ir.verify.Verifier;
import dev.quern.source.Source;

import java.util.List;
import java.util.stream.Collectors;

/** Text in, text out: a line marked - exists only before the pass, and one marked + only after. */
public final class PassAssertions {
    private PassAssertions() {}

    public static void assertPass(Pass pass, String text) {
        Module module = read(without("+", text));
        String before = canonical(read(without("+", text)));
        String expected = canonical(read(without("-", text)));
        boolean changed = new PassDriver().run(List.of(pass), module);
        Verifier.require(module);
        assertEquals(expected, canonical(module));
        assertEquals(!expected.equals(before), changed, "whether the pass reports a change");
    }

    public static Module read(String text) {
        Module module = IrReader.read(Source.of("test.ll", text));
        Verifier.require(module);
        return module;
    }

    private static String without(String mark, String text) {
        return text.lines()
                .filter(line -> !line.startsWith(mark))
                .map(line -> line.replaceFirst("^[-+]", " "))
                .collect(Collectors.joining("\n"));
    }

    /** The definitions, with values and blocks numbered, so that tests may name them freely. */
    private static String canonical(Module module) {
        var text = new StringBuilder();
        module.globals().forEach(global -> text.append("@" + global.name() + "\n"));
        for (Function fn : module.functions()) {
            for (Block block : fn.blocks()) block.setName(null);
            for (Inst inst : fn.instructions()) inst.setName(null);
            if (!fn.isDeclaration()) text.append(IrPrinter.print(fn));
        }
        return text.toString();
    }
}
