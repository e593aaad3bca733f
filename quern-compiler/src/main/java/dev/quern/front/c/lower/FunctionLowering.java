package dev.quern.front.c.lower;

import dev.quern.analysis.BlockOrder;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.FunctionSymbol;
import dev.quern.front.c.tree.Label;
import dev.quern.front.c.tree.Stmt;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Location;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Lowers one function: its parameters, blocks and statements. */
final class FunctionLowering {
    /** A range of cases with more values than this is tested by comparison. */
    private static final int MAX_LISTED_RANGE = 64;

    private record CallSite(Inst call, FunctionSymbol callee, Span span) {}

    final ProgramLowering program;
    final Builder builder;
    final MemoryLowering memory;
    final ExpressionLowering expressions;

    private final FunctionSymbol symbol;
    private final Function function;
    private final Map<Label, Block> labelBlocks = new HashMap<>();
    private final List<CallSite> callSites = new ArrayList<>();

    private @Nullable Span located;

    FunctionLowering(ProgramLowering program, FunctionSymbol symbol, Function function) {
        this.program = program;
        this.symbol = symbol;
        this.function = function;
        builder = new Builder(newBlock("entry"));
        builder.setMathFlags(program.mathFlags);
        memory = new MemoryLowering(this, builder, program.model);
        expressions = new ExpressionLowering(this, builder, memory);
    }

    void run() {
        FunctionSymbol.Definition definition = Objects.requireNonNull(symbol.definition());
        locate(definition.start());
        function.setLocation(builder.location());
        int first = function.params().size() - definition.parameters().size();
        for (int i = 0; i < definition.parameters().size(); i++)
            memory.bindParameter(definition.parameters().get(i), function.param(first + i));
        lower(definition.body());
        locate(definition.end());
        builder.retAnything();
        removeUnreachableBlocks();
        for (CallSite site : callSites) {
            if (site.call().isPlaced()) program.require(site.callee(), site.span());
        }
    }

    private void removeUnreachableBlocks() {
        List<Block> order = BlockOrder.reversePostorder(function);
        var reachable = new HashSet<>(order);
        function.removeBlocks(block -> !reachable.contains(block));
        function.reorderBlocks(order);
    }

    /** Sets the source location of the instructions made from now on. */
    void locate(Span span) {
        if (program.library) return;
        Span origin = span.origin();
        if (origin == located) return;
        located = origin;
        builder.setLocation(new Location(origin.file(), origin.line(), origin.column()));
    }

    void noteCall(Inst call, FunctionSymbol callee, Span span) {
        callSites.add(new CallSite(call, callee, span));
    }

    Block newBlock(String name) {
        Block block = function.addBlock();
        block.setName(name);
        return block;
    }

    private Block blockOf(Label label) {
        Block block = labelBlocks.get(label);
        if (block == null) {
            block = newBlock(label.name());
            labelBlocks.put(label, block);
        }
        return block;
    }

    private void fallInto(Block next) {
        builder.jump(next);
        builder.moveToEnd(next);
    }

    /** Code after a jump goes in an unreachable block, so that the builder always has one. */
    private void startUnreachable() {
        builder.moveToEnd(function.addBlock());
    }

    @SuppressWarnings("IfChainToSwitch") // See the guide in dev.quern.front.c.
    void lower(Stmt statement) {
        if (statement instanceof Stmt.Evaluate evaluate) {
            expressions.discard(evaluate.expression());
        } else if (statement instanceof Stmt.Sequence sequence) {
            for (Stmt item : sequence.items()) lower(item);
        } else if (statement instanceof Stmt.Initialize initialize) {
            memory.initialize(initialize.variable(), initialize.initializer());
        } else if (statement instanceof Stmt.Fill fill) {
            memory.setBytes(fill.target(), fill.value());
        } else if (statement instanceof Stmt.If chain) {
            ifChain(chain);
        } else if (statement instanceof Stmt.Loop loop) {
            loop(loop);
        } else if (statement instanceof Stmt.Switch selection) {
            switchStatement(selection);
        } else if (statement instanceof Stmt.Mark mark) {
            fallInto(blockOf(mark.label()));
        } else if (statement instanceof Stmt.Jump jump) {
            locate(jump.span());
            builder.jump(blockOf(jump.target()));
            startUnreachable();
        } else if (statement instanceof Stmt.Trap trap) {
            locate(trap.span());
            builder.unreachable();
            startUnreachable();
        } else if (statement instanceof Stmt.Return exit) {
            returnStatement(exit);
        }
    }

    private void ifChain(Stmt.If chain) {
        Block end = newBlock("if.end");
        for (Stmt.Arm arm : chain.arms()) {
            Block then = newBlock("if.then");
            boolean isLast = arm == chain.arms().getLast() && chain.otherwise() == Stmt.NOTHING;
            Block next = isLast ? end : newBlock("if.else");
            expressions.branch(arm.condition(), then, next);
            builder.moveToEnd(then);
            lower(arm.body());
            builder.jump(end);
            builder.moveToEnd(next);
        }
        if (builder.block() == end) return;
        lower(chain.otherwise());
        fallInto(end);
    }

    /** A loop has one back edge, a jump that carries any request about unrolling. */
    private void loop(Stmt.Loop loop) {
        locate(loop.span());
        Block header = newBlock("loop");
        fallInto(header);
        if (loop.testsFirst()) continueIf(loop, "loop.body");
        lower(loop.body());
        fallInto(blockOf(loop.next()));
        lower(loop.step());
        if (!loop.testsFirst()) continueIf(loop, "loop.again");
        locate(loop.span());
        Inst back = builder.jump(header);
        if (loop.unrolling() != Stmt.Unrolling.UNSPECIFIED)
            back.setFlags(
                    loop.unrolling() == Stmt.Unrolling.WANTED ? Flags.UNROLL : Flags.NO_UNROLL);
        builder.moveToEnd(blockOf(loop.exit()));
    }

    private void continueIf(Stmt.Loop loop, String name) {
        Block next = newBlock(name);
        expressions.branch(loop.condition(), next, blockOf(loop.exit()));
        builder.moveToEnd(next);
    }

    private void switchStatement(Stmt.Switch selection) {
        Value value = expressions.value(selection.value());
        locate(selection.span());
        for (Stmt.Case range : selection.cases()) {
            if (isListed(range)) continue;
            Block next = newBlock("switch");
            Value inside =
                    builder.compare(
                            Comparison.ULE,
                            builder.op(Op.SUB, value, range.first()),
                            range.last() - range.first());
            builder.branch(inside, blockOf(range.target()), next);
            builder.moveToEnd(next);
        }
        Inst dispatch = builder.switchOn(value, blockOf(selection.otherwise()));
        for (Stmt.Case range : selection.cases()) {
            if (!isListed(range)) continue;
            for (long i = 0; i <= range.last() - range.first(); i++)
                dispatch.add(Constant.of(value.type(), range.first() + i), blockOf(range.target()));
        }
        startUnreachable();
        lower(selection.body());
        fallInto(blockOf(selection.exit()));
    }

    private static boolean isListed(Stmt.Case range) {
        return Long.compareUnsigned(range.last() - range.first(), MAX_LISTED_RANGE) < 0;
    }

    private void returnStatement(Stmt.Return statement) {
        Expr result = statement.value();
        Value value = null;
        if (result != null && result.type().isAggregate()) {
            memory.storeValue(memory.privateObject(function.param(0), result.type()), result);
        } else if (result != null) {
            value = expressions.value(result);
        }
        locate(statement.span());
        if (value == null) {
            builder.ret();
        } else {
            builder.ret(value);
        }
        startUnreachable();
    }
}
