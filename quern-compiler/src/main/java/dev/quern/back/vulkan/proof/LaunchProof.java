package dev.quern.back.vulkan.proof;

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
        /** It relies on something that the launch may break. */
        UNSAFE,
        /** The launch would allow a better one. */
        SAFE,
        EXACT
    }

    private final boolean trustsLoops;
    private @Nullable LaunchFacts launch;
    private Premises premises = new Premises(List.of());
    private @Nullable Prover prover;
    private int size;
    private BitSet proven = new BitSet();

    /** The numbers of the claims that hold, and the facts that were read. */
    record Finding(BitSet holding, Premises premises) {}

    interface Prover {
        Finding prove(LaunchFacts launch);
    }

    /** A fit, and the facts that led to it. */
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

    /** Proves what it can of so many claims, and remembers that the module relies on it. */
    BitSet make(Prover given, int claims) {
        prover = given;
        size = claims;
        Finding finding = prover.prove(Objects.requireNonNull(launch));
        proven = finding.holding;
        premises = finding.premises;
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
        return size;
    }

    /** Whether the module is safe in any launch. */
    public boolean isUnconditional() {
        return proven.isEmpty();
    }

    public synchronized Verdict judge(LaunchFacts other) {
        Finding finding = Objects.requireNonNull(prover, "nothing was compiled").prove(other);
        BitSet holding = finding.holding;
        var lost = (BitSet) proven.clone();
        lost.andNot(holding);
        Fit fit = !lost.isEmpty() ? Fit.UNSAFE : holding.equals(proven) ? Fit.EXACT : Fit.SAFE;
        return new Verdict(fit, finding.premises);
    }
}
