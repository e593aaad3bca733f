package dev.quern.transform;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.source.InternalCompilerException;
import dev.quern.transform.call.InlineCalls;
import dev.quern.transform.pipeline.Pipeline;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

import java.util.ArrayList;
import java.util.List;

class PassDriverTest {
    private final Module module =
            PassAssertions.read(
                    """
                    define i32 @f(i32 %x) {
                      %r = add i32 %x, 0
                      ret i32 %r
                    }
                    """);

    private static final class GoWrong implements FunctionPass {
        @Override
        public boolean run(Function fn) {
            throw new IllegalStateException("lost");
        }
    }

    @Test
    void aCrashNamesTheInnermostPassAndTheFunction() {
        List<Pass> passes = List.of(new InlineCalls(new Repeat(1, new GoWrong())));
        var crash =
                assertThrows(
                        InternalCompilerException.class,
                        () -> new PassDriver().run(passes, module));
        assertEquals(
                "internal error in pass go-wrong on function f: java.lang.IllegalStateException: lost",
                crash.getMessage());
    }

    @Test
    @EnabledIfSystemProperty(named = "quern.verify", matches = "true")
    void aStepMustKeepWhatEarlierOnesEnsuredOrSayThatItUndoesIt() {
        FunctionPass addTrap =
                fn -> {
                    new Builder(fn.addBlock()).emit(Op.UNREACHABLE, Type.VOID);
                    return true;
                };
        var steps = new Steps();
        steps.add("nothing", _ -> false).ensures(Form.ONE_EXIT);
        Step last = steps.add("add-trap", addTrap);
        var crash =
                assertThrows(
                        InternalCompilerException.class, () -> new PassDriver().run(steps, module));
        assertEquals(
                "internal error in pass add-trap: java.lang.AssertionError: f is not in the form one-exit",
                crash.getMessage());
        module.function("f").removeBlocks(block -> block.terminator().is(Op.UNREACHABLE));
        last.undoes(Form.ONE_EXIT);
        assertEquals(module, new PassDriver().run(steps, module));
    }

    @Test
    void onlyPassesThatChangeSomethingAreDumped() {
        var dumps = new ArrayList<String>();
        new PassDriver(dumps::add).run(List.of(Pipeline.cleanUp()), module);
        assertEquals(
                List.of("; after simplify"),
                dumps.stream().map(text -> text.lines().findFirst().orElseThrow()).toList());
    }
}
