package dev.quern.ir;

/**
 * What an instruction does. The text of an operation with a dot in it is a call to an intrinsic of
 * that name: LLVM's own, or one of Quern's, which each target lowers.
 */
public enum Op {
    // Operands and result have one type. Integers wrap. Dividing by zero, or the least integer by
    // -1, is dividing by 1. A shift count is below the width: the front end masks it.
    ADD("add", Kind.ARITHMETIC),
    SUB("sub", Kind.ARITHMETIC),
    MUL("mul", Kind.ARITHMETIC),
    SDIV("sdiv", Kind.ARITHMETIC),
    UDIV("udiv", Kind.ARITHMETIC),
    SREM("srem", Kind.ARITHMETIC),
    UREM("urem", Kind.ARITHMETIC),
    SHL("shl", Kind.ARITHMETIC),
    LSHR("lshr", Kind.ARITHMETIC),
    ASHR("ashr", Kind.ARITHMETIC),
    AND("and", Kind.ARITHMETIC),
    OR("or", Kind.ARITHMETIC),
    XOR("xor", Kind.ARITHMETIC),
    SMIN("llvm.smin", Kind.ARITHMETIC),
    SMAX("llvm.smax", Kind.ARITHMETIC),
    UMIN("llvm.umin", Kind.ARITHMETIC),
    UMAX("llvm.umax", Kind.ARITHMETIC),
    SADD_SAT("llvm.sadd.sat", Kind.ARITHMETIC),
    UADD_SAT("llvm.uadd.sat", Kind.ARITHMETIC),
    SSUB_SAT("llvm.ssub.sat", Kind.ARITHMETIC),
    USUB_SAT("llvm.usub.sat", Kind.ARITHMETIC),
    /** (x). The least integer is its own magnitude. */
    ABS("llvm.abs", Kind.ARITHMETIC),
    /** (x). Zero gives the width, as it does for CTTZ. */
    CTLZ("llvm.ctlz", Kind.ARITHMETIC),
    CTTZ("llvm.cttz", Kind.ARITHMETIC),
    CTPOP("llvm.ctpop", Kind.ARITHMETIC),
    /** (high, low, count): the upper half of high:low shifted left by count modulo the width. */
    FSHL("llvm.fshl", Kind.ARITHMETIC),
    /**
     * (i64 index, constant size): their product or, if that overflows a pointer's offset, an offset
     * that is outside every allocation. Only the cpu and debug devices make this.
     */
    SCALE("quern.scale", Kind.ARITHMETIC),
    FNEG("fneg", Kind.ARITHMETIC),
    FADD("fadd", Kind.ARITHMETIC),
    FSUB("fsub", Kind.ARITHMETIC),
    FMUL("fmul", Kind.ARITHMETIC),
    FDIV("fdiv", Kind.ARITHMETIC),
    /** (a, b, c): a * b + c, rounded once. */
    FMA("llvm.fma", Kind.ARITHMETIC),
    /** (a, b, c): a * b + c, fused if the target has a fused fma and otherwise not. */
    FMULADD("llvm.fmuladd", Kind.ARITHMETIC),
    SQRT("llvm.sqrt", Kind.ARITHMETIC),
    FABS("llvm.fabs", Kind.ARITHMETIC),
    COPYSIGN("llvm.copysign", Kind.ARITHMETIC),
    FLOOR("llvm.floor", Kind.ARITHMETIC),
    CEIL("llvm.ceil", Kind.ARITHMETIC),
    FTRUNC("llvm.trunc", Kind.ARITHMETIC),
    RINT("llvm.rint", Kind.ARITHMETIC),
    /** (x, y). If one is NaN, the other. Two zeros give either. The same goes for FMAX. */
    FMIN("llvm.minnum", Kind.ARITHMETIC),
    FMAX("llvm.maxnum", Kind.ARITHMETIC),

    /** (x, y) with a comparison, giving an i1 for each lane. Also compares pointers. */
    ICMP("icmp", Kind.COMPARE),
    FCMP("fcmp", Kind.COMPARE),

    TRUNC("trunc", Kind.CAST),
    ZEXT("zext", Kind.CAST),
    SEXT("sext", Kind.CAST),
    FPTRUNC("fptrunc", Kind.CAST),
    FPEXT("fpext", Kind.CAST),
    /** Rounds toward zero. A value out of range gives an unspecified integer, as for FPTOUI. */
    FPTOSI("fptosi", Kind.CAST),
    FPTOUI("fptoui", Kind.CAST),
    SITOFP("sitofp", Kind.CAST),
    UITOFP("uitofp", Kind.CAST),
    PTRTOINT("ptrtoint", Kind.CAST),
    INTTOPTR("inttoptr", Kind.CAST),
    /** Between numbers or vectors with the same total number of bits. */
    BITCAST("bitcast", Kind.CAST),
    ADDRSPACECAST("addrspacecast", Kind.CAST),

    /** (condition, then, otherwise). The condition is one i1, or one for each lane. */
    SELECT("select", Kind.PURE),
    /** (pointer, byte offset). The offset is as wide as a pointer. */
    PTRADD("getelementptr", Kind.PURE),
    /** (vector, i32 lane). The lane is in range, as for INSERT: see {@link Builder#laneOf}. */
    EXTRACT("extractelement", Kind.PURE),
    /** (vector, element, i32 lane). */
    INSERT("insertelement", Kind.PURE),
    /** (first, second, constant vector of i32 lanes, which count through both). */
    SHUFFLE("shufflevector", Kind.PURE),
    /** (generic pointer): the i32 number of the address space that it points into. */
    ADDRESS_SPACE("quern.address_space", Kind.PURE),

    /** (i32 bits in the SPIR encoding): a sampler. */
    MAKE_SAMPLER("quern.make_sampler", Kind.PURE),
    /** (sampler): its i32 bits. */
    SAMPLER_BITS("quern.sampler_bits", Kind.PURE),
    /** (image): a global pointer to its texels, for devices that sample in software. */
    IMAGE_DATA("quern.image_data", Kind.PURE),
    /** (image, constant i32 field): an i32 fact about the image. */
    IMAGE_INFO("quern.image_info", Kind.PURE),

    // These take a constant i32 dimension of 0, 1 or 2 and give an integer as wide as a pointer.
    GLOBAL_ID("quern.global_id", Kind.WORK_ITEM),
    LOCAL_ID("quern.local_id", Kind.WORK_ITEM),
    GROUP_ID("quern.group_id", Kind.WORK_ITEM),
    GLOBAL_SIZE("quern.global_size", Kind.WORK_ITEM),
    LOCAL_SIZE("quern.local_size", Kind.WORK_ITEM),
    ENQUEUED_LOCAL_SIZE("quern.enqueued_local_size", Kind.WORK_ITEM),
    NUM_GROUPS("quern.num_groups", Kind.WORK_ITEM),
    GLOBAL_OFFSET("quern.global_offset", Kind.WORK_ITEM),
    // These take nothing and give an i32. A sub-group is a run of consecutive linear local ids.
    WORK_DIM("quern.work_dim", Kind.WORK_ITEM),
    SUB_GROUP_ID("quern.sub_group_id", Kind.WORK_ITEM),
    SUB_GROUP_LOCAL_ID("quern.sub_group_local_id", Kind.WORK_ITEM),
    MAX_SUB_GROUP_SIZE("quern.max_sub_group_size", Kind.WORK_ITEM),

    /** Operand i is the value on entry from block i. There is one for each distinct predecessor. */
    PHI("phi", Kind.PINNED),
    /** Private bytes, with a size and an alignment. Only in the entry block. */
    ALLOCA("alloca", Kind.PINNED),

    /** (pointer), with an alignment. */
    LOAD("load", Kind.READ),
    /** (pointer, value), with an alignment. */
    STORE("store", Kind.EFFECT),
    /** (to, from, constant byte count), with the alignment of both. They are equal or disjoint. */
    MEMCPY("llvm.memcpy", Kind.EFFECT),
    /** (to, i8 value, constant byte count), with an alignment. */
    MEMSET("llvm.memset", Kind.EFFECT),
    /** (pointer, value) with an atomic operation: the old value. Sequentially consistent. */
    ATOMIC_RMW("atomicrmw", Kind.EFFECT),
    /** (pointer, expected, desired) on integers: the old value. Never fails spuriously. */
    CMPXCHG("quern.cmpxchg", Kind.EFFECT),
    /** A sequentially consistent fence over all memory. */
    FENCE("fence", Kind.EFFECT),
    /** The arguments, with a callee. */
    CALL("call", Kind.EFFECT),

    /** (i32 fence flags): waits for the whole work-group. */
    BARRIER("quern.barrier", Kind.CONVERGENT),
    /** Waits for the sub-group. */
    SUB_GROUP_BARRIER("quern.sub_group_barrier", Kind.CONVERGENT),
    /** (scalar, i32 lane): that lane's scalar, or unspecified bits if it takes no part. */
    SUB_GROUP_SHUFFLE("quern.sub_group_shuffle", Kind.CONVERGENT),
    /** (i1): an i32 with a bit set for each lane that takes part and passes true. */
    SUB_GROUP_BALLOT("quern.sub_group_ballot", Kind.CONVERGENT),

    // Only the cpu device's vectorizer makes these four. Each has an alignment.
    /** (pointer, mask, value of the lanes left out). */
    MASKED_LOAD("llvm.masked.load", Kind.READ),
    /** (pointers, mask, value of the lanes left out). */
    GATHER("llvm.masked.gather", Kind.READ),
    /** (pointer, value, mask). */
    MASKED_STORE("llvm.masked.store", Kind.EFFECT),
    /** (pointers, value, mask). */
    SCATTER("llvm.masked.scatter", Kind.EFFECT),

    /** To block 0. */
    JUMP("br", Kind.TERMINATOR),
    /** (i1): to block 0 if true, else to block 1. */
    BRANCH("br", Kind.TERMINATOR),
    /** (selector, constant cases...): to block i if it equals operand i, else to block 0. */
    SWITCH("switch", Kind.TERMINATOR),
    /** () or (value). */
    RET("ret", Kind.TERMINATOR),
    UNREACHABLE("unreachable", Kind.TERMINATOR);

    /** Groups of operations that passes treat alike. */
    public enum Kind {
        /** Pure and lane by lane, with operands of the result's type. */
        ARITHMETIC,
        COMPARE,
        CAST,
        /** Any other function of its operands alone. */
        PURE,
        /** Fixed for a work-item throughout a launch. */
        WORK_ITEM,
        /** Without effects, but cannot be moved. */
        PINNED,
        READ,
        EFFECT,
        /**
         * Communicates with other work-items, so it must not be made control-dependent on more
         * conditions.
         */
        CONVERGENT,
        TERMINATOR
    }

    private final String text;
    private final Kind kind;

    Op(String text, Kind kind) {
        this.text = text;
        this.kind = kind;
    }

    /** The keyword, or the intrinsic's name without type suffixes. */
    public String text() {
        return text;
    }

    public Kind kind() {
        return kind;
    }

    public boolean isIntrinsic() {
        return text.indexOf('.') >= 0;
    }

    public boolean isTerminator() {
        return kind == Kind.TERMINATOR;
    }

    /** Whether the result depends on the operands alone, so that it can be computed anywhere. */
    public boolean isPure() {
        return kind.compareTo(Kind.WORK_ITEM) <= 0;
    }

    /** Whether the first two operands can be exchanged. */
    public boolean isCommutative() {
        return switch (this) {
            case ADD, MUL, AND, OR, XOR, SMIN, SMAX, UMIN, UMAX, SADD_SAT, UADD_SAT -> true;
            case FADD, FMUL, FMA, FMULADD, FMIN, FMAX -> true;
            default -> false;
        };
    }
}
