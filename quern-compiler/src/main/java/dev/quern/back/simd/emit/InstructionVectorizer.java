package dev.quern.back.simd.emit;

import dev.quern.back.simd.plan.Allocation;
import dev.quern.back.simd.plan.FaultSite;
import dev.quern.back.simd.plan.LaneAnalysis;
import dev.quern.back.simd.plan.LaunchBlock;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.List;

/** Emits, for all active lanes, each instruction that is not control flow within its function. */
final class InstructionVectorizer {
    private static final int FRAME_PARAMETER = 2;
    private static final int MASK_PARAMETER = 3;

    private final Vectorizer vectorizer;
    private final LaneAnalysis analysis;
    private final LaneBuilder lanes;
    private final Builder b;
    private final WideValues values;
    private final Environment environment;
    private final FaultExits faults;
    private final Widener widener;
    private final Value frame;
    private final Accesses accesses;

    InstructionVectorizer(
            Vectorizer vectorizer, LaneBuilder lanes, WideValues values, FaultExits faults) {
        this.vectorizer = vectorizer;
        analysis = values.analysis;
        this.lanes = lanes;
        this.values = values;
        environment = lanes.environment;
        this.faults = faults;
        b = lanes.b;
        widener = new Widener(lanes, vectorizer.processor);
        frame = analysis.fn().isKernel() ? kernelFrame() : b.function().param(FRAME_PARAMETER);
        accesses = new Accesses(vectorizer, lanes, values, faults, frame);
    }

    /** Without barriers a chunk ends before the next starts, so all share one frame. */
    private Value kernelFrame() {
        Value frames = b.ptrAdd(environment.worker, vectorizer.plan.framesStart());
        if (!vectorizer.yields
                && analysis.fn().instructions().stream().noneMatch(inst -> inst.op() == Op.BARRIER))
            return frames;
        Value chunk = b.resize(Environment.position(b, Op.SUB_GROUP_ID, 0), Type.I64, false);
        return b.ptrAdd(frames, b.op(Op.MUL, chunk, vectorizer.plan.frameSize()));
    }

    /** Defines the parameters, and gives the mask on entry. */
    Value receive() {
        Function fn = analysis.fn();
        int next = MASK_PARAMETER + 1;
        for (Param param : fn.params()) {
            Type type = Wide.laneType(param.type());
            var parts = new ArrayList<Wide>();
            for (int i = 0; i < param.type().lanes(); i++) {
                parts.add(
                        LaneBuilder.wide(
                                fn.isKernel()
                                        ? environment.field(
                                                type,
                                                vectorizer.plan.slot(param.index())
                                                        + (long) i * type.storeSize(64))
                                        : b.function().param(next++)));
            }
            values.define(param, Wide.of(parts));
        }
        if (lanes.count == 1 || (fn.isKernel() && vectorizer.variant.fullChunks()))
            return lanes.allLanes();
        if (!fn.isKernel())
            return b.cast(
                    Op.BITCAST, b.function().param(MASK_PARAMETER), lanes.vectorType(Type.I1));
        if (vectorizer.variant.hasShortRows())
            return b.compare(
                    Comparison.ULT, lanes.steps(Type.I32, 1), vectorizer.variant.rowLength());
        Value first = b.resize(Environment.position(b, Op.LOCAL_ID, 0), Type.I32, false);
        Value end = b.resize(GroupLoops.rowLength(b, vectorizer.variant), Type.I32, false);
        return b.compare(
                Comparison.SLT, lanes.vector(new Wide.Linear(first, 1)), lanes.spread(end));
    }

    /** Called once the whole function is emitted. */
    void finish() {
        accesses.finish();
    }

    void emit(Inst inst) {
        switch (inst.op()) {
            case STORE -> accesses.emit(inst);
            case BARRIER -> {
                if (!vectorizer.variant.hasOneChunk())
                    b.emit(Op.BARRIER, Type.VOID, Constant.i32(0));
            }
            case FENCE -> b.emit(Op.FENCE, Type.VOID);
            // The lanes of a sub-group already run in step.
            case SUB_GROUP_BARRIER -> {}
            case CALL -> call(inst);
            case RET -> ret(inst);
            default -> values.define(inst, compute(inst));
        }
    }

    private Wide compute(Inst inst) {
        if (lanes.count > 2
                && vectorizer.processor.isX86()
                && !analysis.shapes().of(inst).isLinear()) {
            Value high = HighProducts.emit(inst, lanes, values);
            if (high != null) return new Wide.Varying(high);
        }
        return switch (inst.op()) {
            case LOAD, ATOMIC_RMW, CMPXCHG -> Wide.of(accesses.emit(inst));
            case ALLOCA -> values.pointerTo(inst);
            case ADDRESS_SPACE -> accesses.addressSpace(inst);
            case IMAGE_INFO -> imageField(inst);
            case SUB_GROUP_LOCAL_ID -> new Wide.Linear(Constant.i32(0), 1);
            case SUB_GROUP_BALLOT ->
                    Wide.uniform(
                            b.resize(
                                    lanes.bits(
                                            lanes.where(lanes.vector(values.get(inst.operand(0))))),
                                    Type.I32,
                                    false));
            case SUB_GROUP_SHUFFLE ->
                    shuffle(values.get(inst.operand(0)), values.get(inst.operand(1)));
            default ->
                    inst.op().kind() == Op.Kind.WORK_ITEM
                            ? Wide.uniform(workItem(inst))
                            : widener.emit(inst, analysis.shapes().of(inst), values.operands(inst));
        };
    }

    private Value workItem(Inst inst) {
        int dimension = Environment.dimensionOf(inst);
        long field =
                switch (inst.op()) {
                    case GLOBAL_SIZE -> LaunchBlock.GLOBAL_SIZE;
                    case ENQUEUED_LOCAL_SIZE -> LaunchBlock.GROUP_SIZE;
                    case NUM_GROUPS -> LaunchBlock.GROUP_COUNT;
                    case GLOBAL_OFFSET -> LaunchBlock.GLOBAL_OFFSET;
                    default -> -1;
                };
        if (field >= 0) return environment.field(field + 8L * dimension);
        if (inst.is(Op.LOCAL_ID) && dimension == 0 && vectorizer.variant.hasShortRows())
            return Constant.i64(0);
        if (analysis.fn().isKernel()) return Environment.position(b, inst.op(), dimension);
        vectorizer.noteCalleeAsksPosition();
        return environment.read(b, inst.type(), Environment.positionField(inst.op(), dimension));
    }

    private Wide imageField(Inst inst) {
        Allocation image = vectorizer.plan.of(inst.operand(0));
        if (image == null)
            throw new TargetException(
                    inst.location(), "this image cannot be traced to one kernel argument");
        return Wide.uniform(
                environment.field(
                        Type.I32,
                        image.place()
                                + LaunchBlock.CONTENT
                                + 4 * ((Constant.Scalar) inst.operand(1)).bits()));
    }

    private Wide shuffle(Wide value, Wide lane) {
        if (value.isUniform()) return value;
        if (value instanceof Wide.Linear && lane.isUniform() && Constant.matches(lane.first(), 0))
            return Wide.uniform(value.first());
        Value vector = lanes.vector(value);
        Value source = b.op(Op.AND, lanes.narrowest(lane), lanes.count - 1);
        if (lane.isUniform()) return Wide.uniform(b.extract(vector, source));
        // LLVM knows this pattern as a variable permutation.
        var picked = new ArrayList<Value>();
        for (int i = 0; i < lanes.count; i++) picked.add(b.extract(vector, b.extract(source, i)));
        return new Wide.Varying(b.vector(picked));
    }

    private void call(Inst call) {
        if (call.callee().isDeclaration()) {
            faults.require(
                    Constant.FALSE, new FaultSite(FaultSite.Kind.UNREACHABLE, call.location()));
            return;
        }
        LaneAnalysis callee =
                vectorizer.analyses.of(
                        call.callee(), analysis.rules().argumentsOf(call, analysis.shapes()));
        var arguments =
                new ArrayList<>(
                        List.of(
                                environment.launch,
                                environment.worker,
                                frame,
                                lanes.bits(lanes.mask)));
        for (int i = 0; i < call.operandCount(); i++) {
            for (Wide part : values.get(call.operand(i)).parts())
                arguments.add(
                        callee.arguments().get(i).uniform() ? part.first() : lanes.vector(part));
        }
        Value result = b.call(vectorizer.vectorized(callee), arguments);
        faults.leaveAfterFault();
        if (call.type().isVoid()) return;
        var parts = new ArrayList<Wide>();
        for (int i = 0; i < call.type().lanes(); i++) {
            int start = i * lanes.count;
            parts.add(
                    callee.hasUniformResult()
                            ? Wide.uniform(lanes.lane(result, Constant.i32(i)))
                            : new Wide.Varying(
                                    lanes.pick(result, lanes.count, lane -> start + lane)));
        }
        values.define(call, Wide.of(parts));
    }

    private void ret(Inst ret) {
        if (ret.operandCount() == 0) {
            b.ret();
            return;
        }
        boolean uniform = analysis.hasUniformResult();
        var parts = new ArrayList<Value>();
        for (Wide part : values.get(ret.operand(0)).parts())
            parts.add(uniform ? part.first() : lanes.vector(part));
        b.ret(uniform ? b.vector(LaneBuilder.padded(parts)) : lanes.concatenate(parts));
    }
}
