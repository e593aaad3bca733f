package dev.quern.back.vulkan.proof;

import dev.quern.ir.Inst;

import org.jspecify.annotations.Nullable;

import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/**
 * Asks that a module with one kernel be compiled for a launch, and then tells which other launches
 * it fits. It keeps a copy of the kernel for that.
 */
public final class LaunchProof {
    /** How a module suits a launch. */
    public enum Fit {
        /** It lacks a check that the launch may need. */
        UNSAFE,
        /** It has checks that the launch could do without. */
        SAFE,
        EXACT
    }

    private final boolean trustsLoops;
    private @Nullable LaunchFacts launch;
    private Premises premises = new Premises(List.of());
    private @Nullable Claims prover;
    private List<Inst> claims = List.of();
    private BitSet proven = new BitSet();

    /** A finding, and the facts that led to it. */
    public record Verdict(Fit fit, Premises premises) {}

    /**
     * A proof that is yet to be made.
     *
     * @param trustsLoops false if the driver may end a loop anywhere, so that clamps must stay
     */
    public LaunchProof(LaunchFacts launch, boolean trustsLoops) {
        this.launch = launch;
        this.trustsLoops = trustsLoops;
    }

    public boolean trustsLoops() {
        return trustsLoops;
    }

    /** Proves what it can of these instructions, and remembers that the module relies on it. */
    BitSet make(Claims newProver, List<Inst> newClaims) {
        prover = newProver;
        claims = newClaims;
        proven = prover.prove(claims, Objects.requireNonNull(launch));
        premises = prover.premises();
        // It holds the launch's buffers.
        launch = null;
        return proven;
    }

    /** What was read of the launch. Compiling for these alone gives the same module. */
    public Premises premises() {
        return premises;
    }

    /** The number of claims, to which the time of {@link #judge} is proportional. */
    public int size() {
        return claims.size();
    }

    /** Whether the module is safe in any launch. */
    public boolean isUnconditional() {
        return proven.isEmpty();
    }

    public synchronized Verdict judge(LaunchFacts other) {
        if (prover == null) return new Verdict(Fit.EXACT, premises);
        BitSet holding = prover.prove(claims, other);
        var lost = (BitSet) proven.clone();
        lost.andNot(holding);
        Fit fit = !lost.isEmpty() ? Fit.UNSAFE : holding.equals(proven) ? Fit.EXACT : Fit.SAFE;
        return new Verdict(fit, prover.premises());
    }
}
