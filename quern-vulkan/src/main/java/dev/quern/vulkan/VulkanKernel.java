package dev.quern.vulkan;

import dev.quern.abi.KernelInfo;
import dev.quern.analysis.KernelSummary;
import dev.quern.back.vulkan.proof.LaunchProof;
import dev.quern.builtin.library.Library;
import dev.quern.ir.Function;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.CodeCache;
import dev.quern.runtime.spi.Faults;
import dev.quern.runtime.spi.KernelCode;
import dev.quern.runtime.spi.Launch;
import dev.quern.runtime.spi.NdRange;
import dev.quern.vulkan.driver.Adapter;
import dev.quern.vulkan.lower.KernelTraits;
import dev.quern.vulkan.lower.Variant;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A kernel on the {@code vulkan} device. It plans each launch, and keeps a module per variant. */
final class VulkanKernel {
    /** The local sizes of a range of 1, 2 or 3 dimensions that leaves them open. */
    private static final long[][] TILES = {{128}, {16, 8}, {8, 4, 4}};

    private static final int TILE_ITEMS = 128;

    private final VulkanProgram program;
    private final Adapter adapter;
    private final Function kernel;
    private final KernelInfo info;
    private final CodeCache.@Nullable Place place;
    private final KernelTraits traits;
    private final KernelSubGroups subGroups;
    private final ImageChoice images;
    private final boolean isCapped;
    private final Map<Variant, Versions> modules = new ConcurrentHashMap<>();

    VulkanKernel(VulkanProgram program, Function kernel) {
        this.program = program;
        this.kernel = kernel;
        adapter = program.backend().gpu.adapter();
        info = kernel.kernelInfo();
        place = program.placeOf(kernel);
        traits = traitsOf(kernel, program.library(), place);
        subGroups = new KernelSubGroups(program.backend(), kernel, traits);
        images = new ImageChoice(adapter, kernel, program.backend().settings.softwareImages());
        isCapped = traits.mayLoop() && program.backend().probes.loopCap(program.library()) != 0;
    }

    private static KernelTraits traitsOf(
            Function kernel, Library library, CodeCache.@Nullable Place place) {
        if (place == null) return KernelTraits.of(kernel, library);
        byte[] entry =
                place.get(() ->
                        new ModuleFormat.Writer()
                                .traits(KernelTraits.of(kernel, library))
                                .toBytes());
        return new ModuleFormat.Reader(entry).traits();
    }

    int maxGroupSize() {
        return subGroups.maxGroupSize();
    }

    long libraryLocalMemory() {
        return traits.libraryLocalMemory();
    }

    /** The kernel with or without its bounds checks. */
    final class Code implements KernelCode {
        private final boolean checksBounds;

        private Code(boolean checksBounds) {
            this.checksBounds = checksBounds;
        }

        @Override
        public void prepare(Launch launch) {
            Plan plan = plan(launch, checksBounds);
            module(plan, launch).prepare(plan, launch);
        }

        @Override
        public void run(Launch launch) {
            GpuBatch.run(program.backend().gpu, asStep(launch));
        }

        @Override
        public NdRange grouped(Launch launch) {
            return launch.range().hasLocal() ? launch.range() : evenlyGrouped(launch);
        }

        Step asStep(Launch launch) {
            Plan plan = plan(launch, checksBounds);
            return module(plan, launch).step(plan, launch, traits.mayLoop(), traits.mayWait());
        }
    }

    KernelCode code(boolean checksBounds) {
        return new Code(checksBounds);
    }

    private KernelModule module(Plan plan, Launch launch) {
        Variant variant = plan.variant();
        Versions versions = modules.get(variant);
        if (versions == null) versions = modules.computeIfAbsent(variant, this::versionsOf);
        return versions.moduleFor(
                new FactsOfLaunch(plan.range(), launch.arguments(), program.backend().bindingRange),
                launch);
    }

    private Versions versionsOf(Variant variant) {
        byte[] name = new ModuleFormat.Writer().variant(variant, subGroups.layout()).toBytes();
        var stored =
                new StoredModules(
                        program.backend().cache,
                        place == null ? null : place.beside(name),
                        code -> program.load(kernel, variant, code));
        return new Versions(proof -> compile(variant, proof), stored, !isCapped);
    }

    private ModuleCode compile(Variant variant, LaunchProof proof) {
        long limit = program.backend().info().limits().privateMemory();
        long needed = KernelSummary.of(kernel).privateMemory();
        if (needed > limit)
            throw Faults.limit(info.name(), "bytes of private memory", needed, limit);
        return program.compile(
                kernel, program.targetFor(kernel), variant, subGroups.layout(), proof);
    }

    private Plan plan(Launch launch, boolean checksBounds) {
        NdRange range = grouped(launch);
        requireWithinLimits(range);
        boolean isUniform = true;
        for (int d = 0; d < 3; d++) isUniform &= range.global(d) % range.local(d) == 0;
        subGroups.requireRoom(range, isUniform, launch.arguments());
        // Knowing its size lets the compiler unroll a group's loops and drop the clamps on its
        // indices.
        List<Integer> groupSize =
                traits.seesGroups() && isUniform
                        ? List.of((int) range.local(0), (int) range.local(1), (int) range.local(2))
                        : List.of();
        Variant.Sampling software = images.softwareFor(launch.arguments());
        var variant =
                new Variant(
                        groupSize,
                        !isUniform && !traits.seesGroups(),
                        checksBounds,
                        checksBounds && launch.badReads() != null,
                        polling(launch),
                        isCapped,
                        software == null ? images.toSaturate(launch.arguments()) : Map.of(),
                        software,
                        views(launch.arguments()),
                        Window.pieces(launch.arguments(), program.backend().bindingRange));
        return new Plan(
                range,
                variant,
                subGroups.request(),
                subGroups.mustBeFull(),
                images.hasIntegerBorders(launch.arguments()));
    }

    private Variant.Polling polling(Launch launch) {
        if (!traits.mayLoop() || isCapped || !launch.hasTimeout()) return Variant.Polling.NONE;
        Probes probes = program.backend().probes;
        if (!probes.knowsClock())
            launch.compiler().compile(() -> probes.timeClock(program.library()));
        return probes.polling();
    }

    private static Map<Integer, Integer> views(List<Argument> arguments) {
        var alignments = new HashMap<Integer, Integer>();
        for (int i = 0; i < arguments.size(); i++) {
            VulkanStorage storage = VulkanStorage.of(arguments.get(i));
            if (storage == null || storage.offset() == 0) continue;
            alignments.put(i, (int) Long.lowestOneBit(storage.offset() | Variant.FULL_ALIGNMENT));
        }
        return alignments;
    }

    private NdRange grouped(Launch launch) {
        NdRange range = launch.range();
        if (traits.seesGroups()) return range.hasLocal() ? range : evenlyGrouped(launch);
        if (range.hasLocal() && range.local(2) <= adapter.limits().maxComputeWorkGroupSize(2))
            return range;
        // The kernel cannot tell, so a few sizes serve all ranges, and few pipelines are made.
        int used = range.dimensions();
        while (used > 1 && range.global(used - 1) == 1) used--;
        var local = new long[range.dimensions()];
        for (int d = 0; d < local.length; d++) local[d] = d < used ? TILES[used - 1][d] : 1;
        return range.withLocal(local);
    }

    private NdRange evenlyGrouped(Launch launch) {
        int items = Math.min(TILE_ITEMS, maxGroupSize());
        NdRange range = launch.groupedRange(items);
        int deepest = adapter.limits().maxComputeWorkGroupSize(2);
        return range.local(2) <= deepest ? range : launch.groupedRange(deepest);
    }

    private void requireWithinLimits(NdRange range) {
        for (int d = 0; d < range.dimensions(); d++) {
            int side = adapter.limits().maxComputeWorkGroupSize(d);
            if (range.local(d) > side) {
                throw Faults.limit(
                        info.name(),
                        "work-items along a group's dimension " + d,
                        range.local(d),
                        side);
            }
            // Ids are 32 bits in Vulkan, also those of a last group's overhang.
            long ids = range.offset(d) + range.global(d);
            long limit = (1L << Integer.SIZE) - range.local(d);
            if (ids > limit)
                throw Faults.limit(info.name(), "global ids in dimension " + d, ids, limit);
        }
    }
}
