package dev.quern.transform.pipeline;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.eval.Evaluator;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.text.IrPrinter;
import dev.quern.ir.verify.Verifier;
import dev.quern.transform.PassDriver;
import dev.quern.transform.Steps;
import dev.quern.transform.scalar.Simplify;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Passes change no result of a random function, as the interpreter computes it. */
class InterpreterAgreementTest {
    private static final int FUNCTIONS_PER_TRY = Boolean.getBoolean("quern.full") ? 2000 : 25;

    @Property(seed = "1", tries = 100, shrinking = ShrinkingMode.OFF)
    void theRules(@ForAll long seed) {
        var steps = new Steps();
        steps.add(new Simplify());
        assertAgreement(seed, steps);
    }

    @Property(seed = "2", tries = 100, shrinking = ShrinkingMode.OFF)
    void thePipeline(@ForAll long seed) {
        var steps = new Steps();
        steps.optimise(Pipeline.afterLinking());
        assertAgreement(seed, steps.then(Pipeline.toScalarLoops()));
    }

    private static void assertAgreement(long seed, Steps steps) {
        var random = new Random(seed);
        for (int i = 0; i < FUNCTIONS_PER_TRY; i++) {
            long functionSeed = random.nextLong();
            Function original = RandomFunction.of(functionSeed);
            Function optimised = RandomFunction.of(functionSeed);
            new PassDriver().run(steps, optimised.module());
            Verifier.require(optimised);
            boolean fused = random.nextBoolean();
            var before = new Evaluator(original, fused);
            var after = new Evaluator(optimised, fused);
            for (int run = 0; run < 8; run++) {
                List<Constant> arguments =
                        original.parameterTypes().stream()
                                .map(type -> RandomFunction.constant(type, random))
                                .toList();
                assertEquals(
                        lanes(before.call(arguments)),
                        lanes(after.call(arguments)),
                        () -> IrPrinter.print(original) + IrPrinter.print(optimised) + arguments);
            }
        }
    }

    /** Boxed doubles are equal for all NaNs, and differ for the two zeros. */
    private static List<Object> lanes(Constant result) {
        var lanes = new ArrayList<Object>();
        for (int i = 0; i < result.type().lanes(); i++) {
            var lane = (Constant.Scalar) result.lane(i);
            lanes.add(lane.type().isFloat() ? (Object) lane.real() : (Object) lane.bits());
        }
        return lanes;
    }
}
