package dev.quern.back.vulkan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.back.vulkan.flow.Construct;
import dev.quern.back.vulkan.flow.Structurizer;
import dev.quern.eval.Evaluator;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.ir.text.IrPrinter;
import dev.quern.ir.verify.Verifier;
import dev.quern.transform.memory.PromoteLocals;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Structuring changes no result of a random graph, as the interpreter computes it. */
class StructurizerTest {
    @Property(seed = "1", tries = 1000, shrinking = ShrinkingMode.OFF)
    void smallGraphs(@ForAll long seed) {
        assertAgreement(seed, 2 + Math.floorMod(seed, 14), true);
    }

    /** These have loops with many exits. */
    @Property(seed = "3", tries = 100, shrinking = ShrinkingMode.OFF)
    void largeGraphs(@ForAll long seed) {
        assertAgreement(seed, 60, true);
    }

    /** These nest past the depth at which blocks are laid down flat. */
    @Property(seed = "2", tries = 10, shrinking = ShrinkingMode.OFF)
    void deepGraphs(@ForAll long seed) {
        assertAgreement(seed, 600, false);
    }

    private static void assertAgreement(long seed, int blocks, boolean loops) {
        Function original = graph(seed, blocks, loops);
        Function structured = graph(seed, blocks, loops);
        var falseExits = new HashMap<Block, Value>();
        if (seed % 3 == 0) {
            for (Loop loop : new Loops(structured, new Dominators(structured)).innerFirst()) {
                if (!loop.exits().isEmpty()) falseExits.put(loop.header(), Constant.FALSE);
            }
        }
        Map<Block, Construct> constructs = Structurizer.run(structured, falseExits);
        Verifier.require(structured);
        for (Block block : structured.blocks()) {
            assertTrue(block.successors().size() < 2 || constructs.containsKey(block));
        }
        var before = new Evaluator(original, true);
        var after = new Evaluator(structured, true);
        var random = new Random(seed);
        for (int run = 0; run < 20; run++) {
            List<Constant> input = List.of(Constant.i32(random.nextInt()));
            assertEquals(
                    before.call(input),
                    after.call(input),
                    () -> IrPrinter.print(original) + IrPrinter.print(structured));
        }
    }

    /** Blocks that stir three variables and jump about, until a counter runs out. */
    private static Function graph(long seed, int count, boolean loops) {
        var random = new Random(seed);
        Function fn = new Module(32).addFunction("f", Type.I32, List.of(Type.I32));
        var b = new Builder(fn.addBlock());
        List<Inst> cells = Stream.generate(() -> b.alloca(4, 4)).limit(3).toList();
        Inst fuel = b.alloca(4, 4);
        for (Inst cell : cells) b.store(cell, fn.param(0), 4);
        b.store(fuel, Constant.i32(40), 4);
        List<Block> blocks = Stream.generate(fn::addBlock).limit(count + 1L).toList();
        b.jump(blocks.getFirst());
        Supplier<Inst> cell = () -> cells.get(random.nextInt(3));
        for (int i = 0; i < count; i++) {
            b.moveToEnd(blocks.get(i));
            Value product = b.op(Op.MUL, b.load(Type.I32, cell.get(), 4), random.nextInt() | 1);
            Value mixed = b.add(product, b.op(Op.LSHR, b.load(Type.I32, cell.get(), 4), 7));
            b.store(cell.get(), mixed, 4);
            // A jump back stays in its third of the blocks, which leaves the loops many ways out.
            int first = count < 30 ? 0 : i - i % (count / 3);
            int to = loops ? random.nextInt(first, count + 1) : count - random.nextInt(2);
            Value chance = b.op(Op.LSHR, mixed, loops ? 30 : 24);
            Block next = blocks.get(i + 1);
            if (to <= i) {
                Value left = b.op(Op.SUB, b.load(Type.I32, fuel, 4), 1);
                b.store(fuel, left, 4);
                b.branch(
                        b.and(
                                b.compare(Comparison.SGT, left, 0),
                                b.compare(Comparison.NE, chance, 0)),
                        blocks.get(to),
                        next);
            } else if (loops && random.nextInt(3) == 0) {
                Inst cases = b.switchOn(chance, blocks.get(to));
                for (int value = 0; value < 3; value++)
                    cases.add(Constant.i32(value), blocks.get(random.nextInt(i + 1, count + 1)));
            } else {
                b.branch(b.compare(Comparison.EQ, chance, 1), blocks.get(to), next);
            }
        }
        b.moveToEnd(blocks.getLast());
        b.ret(b.add(b.load(Type.I32, cells.get(0), 4), b.load(Type.I32, cells.get(1), 4)));
        new PromoteLocals().run(fn);
        return fn;
    }
}
