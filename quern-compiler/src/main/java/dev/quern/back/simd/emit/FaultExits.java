package dev.quern.back.simd.emit;

import dev.quern.back.simd.plan.FaultSite;
import dev.quern.back.simd.plan.WorkerBlock;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/** The ways out of one emitted function when the launch must end. */
final class FaultExits {
    private final Vectorizer vectorizer;
    private final LaneBuilder lanes;
    private final Environment environment;
    private final Block abort;
    private final Block record;

    // What each site passes to the one block that records a fault.
    private final Inst code;
    private final Inst faulty;
    private final Inst allocation;
    private final Inst offset;

    /** The row of the chunk that the code being emitted belongs to. */
    Value row = Constant.i64(0);

    FaultExits(Vectorizer vectorizer, LaneBuilder lanes, boolean inKernel) {
        this.vectorizer = vectorizer;
        this.lanes = lanes;
        environment = lanes.environment;
        abort = lanes.newBlock();
        record = lanes.newBlock();
        code = Builder.phi(record, Type.I64);
        offset = Builder.phi(record, Type.I64);
        faulty = Builder.phi(record, Type.integer(lanes.count));
        allocation = Builder.phi(record, Type.I64);
        var b = new Builder(record);
        Value lane = b.op(Op.CTTZ, b.resize(faulty, Type.I64, false));
        Value where =
                b.or(
                        b.op(Op.SHL, lane, WorkerBlock.LANE_SHIFT),
                        b.op(Op.SHL, allocation, WorkerBlock.NUMBER_SHIFT));
        environment.write(b, WorkerBlock.FAULT, b.or(code, where));
        environment.write(b, WorkerBlock.FAULT_OFFSET, offset);
        b.jump(abort);
        b.moveToEnd(abort);
        Type result = b.function().returnType();
        if (!inKernel) {
            b.ret(result.isVoid() ? new Value[0] : new Value[] {Constant.zero(result)});
            return;
        }
        environment.publishPosition(b);
        // A return would start the next chunk. GroupLoops turns this into a return from the launch.
        b.unreachable();
    }

    /**
     * Ends the current block with a fault in the first lane of {@code mask}, on the allocation with
     * this number.
     */
    void fail(FaultSite site, Value mask, Value number, Value at) {
        Builder b = lanes.b;
        Value plain = Constant.i64(vectorizer.addSite(site));
        code.add(
                Constant.matches(row, 0)
                        ? plain
                        : b.or(b.op(Op.SHL, row, WorkerBlock.ROW_SHIFT), plain),
                b.block());
        faulty.add(lanes.bits(mask), b.block());
        allocation.add(number, b.block());
        offset.add(at, b.block());
        b.jump(record);
    }

    /** Goes on if the condition holds; otherwise runs {@code failure}, which must call fail. */
    void require(Value condition, Runnable failure) {
        Block failing = lanes.newBlock();
        lanes.expect(condition, failing);
        Block next = lanes.b.block();
        lanes.b.moveToEnd(failing);
        failure.run();
        lanes.b.moveToEnd(next);
    }

    /** Requires a condition that has nothing to do with memory. */
    void require(Value condition, FaultSite site) {
        require(condition, () -> fail(site, lanes.mask, Constant.i64(0), Constant.i64(0)));
    }

    /** Leaves if the function just called has faulted. */
    void leaveAfterFault() {
        Value fault = environment.read(lanes.b, Type.I64, WorkerBlock.FAULT);
        lanes.expect(lanes.b.compare(Comparison.EQ, fault, 0), abort);
    }

    /** Leaves if the launch has been told to stop. */
    void poll() {

        var site = new FaultSite(FaultSite.Kind.STOPPED, null);
        Value zero = Constant.i64(0);
        require(environment.goesOn(lanes.b), () -> fail(site, lanes.allLanes(), zero, zero));
    }

    /** Whether a block of a kernel's chunk leads only to the end of the launch. */
    static boolean isFailing(Block block) {
        Inst end = block.terminator();
        for (int hops = 0; hops < 3 && end.op() == Op.JUMP; hops++) end = end.block(0).terminator();
        return end.op() == Op.UNREACHABLE;
    }
}
