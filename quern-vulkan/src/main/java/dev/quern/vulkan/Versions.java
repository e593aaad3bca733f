package dev.quern.vulkan;

import dev.quern.back.vulkan.proof.LaunchFacts;
import dev.quern.back.vulkan.proof.LaunchProof;
import dev.quern.back.vulkan.proof.LaunchProof.Fit;
import dev.quern.back.vulkan.proof.Premises;
import dev.quern.runtime.spi.Launch;
import dev.quern.runtime.spi.NdRange;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The modules of one variant, which differ in the checks that a launch has proved away. Two are
 * compiled for the launches that come first, and a third for any launch. Those that earlier
 * processes compiled are tried before any.
 */
final class Versions {
    private static final int MOST_TAILORED = 2;

    /**
     * A launch with fewer work-items is not worth compiling for, if it can use another's module.
     */
    private static final long WORTH_COMPILING = 1 << 16;

    /** A claim takes about as long to prove as this many work-items take to check it. */
    private static final long ITEMS_PER_CLAIM = 1 << 10;

    /** So many claims may be proved for launches that are too small to repay it. */
    private static final long ALLOWANCE = 1 << 14;

    private static final int REMEMBERED = 8;

    /** Makes a module's code, and the proof with it. */
    interface Source {
        ModuleCode compile(LaunchProof proof);
    }

    private record Version(KernelModule module, LaunchProof proof) {}

    /** The module for the launches that share some facts. */
    record Choice(Premises premises, KernelModule module) {}

    private final Source source;
    private final StoredModules stored;
    private final boolean trustsLoops;
    private final List<Version> versions = new CopyOnWriteArrayList<>();

    // Threads may race on these, which only costs a proof.
    private volatile List<Choice> recent = List.of();
    private long spent;

    /** Null until it is needed. */
    private volatile @Nullable KernelModule general;

    Versions(Source source, StoredModules stored, boolean trustsLoops) {
        this.stored = stored;
        this.source = source;
        this.trustsLoops = trustsLoops;
    }

    /** A module that is safe for a launch, compiled if need be. */
    KernelModule moduleFor(FactsOfLaunch facts, Launch launch) {
        NdRange range = facts.range();
        while (true) {
            for (Choice choice : recent) {
                if (choice.premises.holdFor(facts)) return choice.module;
            }
            Choice found = stored.find(facts);
            if (found != null) {
                remember(found);
                return found.module;
            }
            int known = versions.size();
            boolean isTailored = known < MOST_TAILORED;
            if (known > 0 && !affords(range.size())) {
                isTailored = false;
            } else {
                KernelModule fitting =
                        fitting(facts, isTailored && range.size() >= WORTH_COMPILING);
                if (fitting != null) return fitting;
            }
            KernelModule fallback = general;
            if (!isTailored && fallback != null) return fallback;
            launch.compiler().compile(isTailored ? () -> tailor(facts, known) : this::generalize);
        }
    }

    private boolean affords(long items) {
        long claims = versions.getFirst().proof.size();
        if (items >= claims * ITEMS_PER_CLAIM) return true;
        spent += claims;
        return spent <= ALLOWANCE;
    }

    /** Null if none is safe or, where that is wanted, exact. */
    private @Nullable KernelModule fitting(LaunchFacts facts, boolean wantsExact) {
        for (Version version : versions.reversed()) {
            LaunchProof.Verdict verdict = version.proof.judge(facts);
            if (verdict.fit() == Fit.UNSAFE || (wantsExact && verdict.fit() != Fit.EXACT)) continue;
            learn(new Choice(verdict.premises(), version.module));
            return version.module;
        }
        return null;
    }

    private synchronized void tailor(LaunchFacts facts, int known) {
        // An earlier launch may have stopped waiting for the same module.
        if (versions.size() != known) return;
        var proof = new LaunchProof(facts, trustsLoops);
        KernelModule module = stored.add(source.compile(proof));
        versions.add(new Version(module, proof));
        if (proof.isUnconditional()) general = module;
        learn(new Choice(proof.premises(), module));
    }

    private synchronized void generalize() {
        if (general == null)
            general =
                    stored.general(
                            () -> source.compile(new LaunchProof(LaunchFacts.NONE, trustsLoops)));
    }

    private void learn(Choice choice) {
        stored.note(choice);
        remember(choice);
    }

    private void remember(Choice choice) {
        var choices = new ArrayList<>(recent);
        choices.addFirst(choice);
        recent = List.copyOf(choices.subList(0, Math.min(choices.size(), REMEMBERED)));
    }
}
