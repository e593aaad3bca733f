package dev.quern.ir;

import java.util.Locale;

/** The relation that {@link Op#ICMP} or {@link Op#FCMP} tests. */
public enum Comparison {
    EQ,
    NE,
    SLT,
    SLE,
    SGT,
    SGE,
    ULT,
    ULE,
    UGT,
    UGE,
    /** The float relations that are false for NaN start with FO, those true for it with FU. */
    FOEQ,
    FONE,
    FOLT,
    FOLE,
    FOGT,
    FOGE,
    FORD,
    FUEQ,
    FUNE,
    FULT,
    FULE,
    FUGT,
    FUGE,
    FUNO;

    public boolean isFloat() {
        return switch (this) {
            case EQ, NE, SLT, SLE, SGT, SGE, ULT, ULE, UGT, UGE -> false;
            default -> true;
        };
    }

    /** Whether this tests integers for being equal or unequal. */
    public boolean isEquality() {
        return this == EQ || this == NE;
    }

    public boolean isSigned() {
        return this == SLT || this == SLE || this == SGT || this == SGE;
    }

    /** The unsigned relation that orders as this signed one does, or else this relation. */
    public Comparison unsigned() {
        return switch (this) {
            case SLT -> ULT;
            case SLE -> ULE;
            case SGT -> UGT;
            case SGE -> UGE;
            default -> this;
        };
    }

    /** The spelling in IR text. */
    public String keyword() {
        return name().substring(isFloat() ? 1 : 0).toLowerCase(Locale.ROOT);
    }

    /** The relation that holds exactly when this one does not. */
    public Comparison negated() {
        return switch (this) {
            case EQ -> NE;
            case NE -> EQ;
            case SLT -> SGE;
            case SLE -> SGT;
            case SGT -> SLE;
            case SGE -> SLT;
            case ULT -> UGE;
            case ULE -> UGT;
            case UGT -> ULE;
            case UGE -> ULT;
            case FOEQ -> FUNE;
            case FONE -> FUEQ;
            case FOLT -> FUGE;
            case FOLE -> FUGT;
            case FOGT -> FULE;
            case FOGE -> FULT;
            case FORD -> FUNO;
            case FUEQ -> FONE;
            case FUNE -> FOEQ;
            case FULT -> FOGE;
            case FULE -> FOGT;
            case FUGT -> FOLE;
            case FUGE -> FOLT;
            case FUNO -> FORD;
        };
    }

    /** The same relation with its operands exchanged. */
    public Comparison swapped() {
        return switch (this) {
            case EQ, NE, FOEQ, FONE, FORD, FUEQ, FUNE, FUNO -> this;
            case SLT -> SGT;
            case SLE -> SGE;
            case SGT -> SLT;
            case SGE -> SLE;
            case ULT -> UGT;
            case ULE -> UGE;
            case UGT -> ULT;
            case UGE -> ULE;
            case FOLT -> FOGT;
            case FOLE -> FOGE;
            case FOGT -> FOLT;
            case FOGE -> FOLE;
            case FULT -> FUGT;
            case FULE -> FUGE;
            case FUGT -> FULT;
            case FUGE -> FULE;
        };
    }
}
