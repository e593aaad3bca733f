package dev.quern.vulkan;

import dev.quern.abi.KernelInfo;
import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.runtime.spi.Cancellation;
import dev.quern.runtime.spi.KernelFault;
import dev.quern.runtime.spi.Launch;
import dev.quern.spirv.reflect.Reflection;
import dev.quern.vulkan.driver.Commands;
import dev.quern.vulkan.driver.Gpu;
import dev.quern.vulkan.driver.Shader;
import dev.quern.vulkan.driver.Specialization;
import dev.quern.vulkan.lower.Extra;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** One variant of a kernel as a Vulkan shader, and the running of it. */
final class KernelModule implements AutoCloseable {
    /** A launch can be stopped between dispatches, so none has more work-items than this. */
    private static final long MAX_ITEMS = 1 << 26;

    /** With a timeout, dispatches start this small, and grow while they stay quick. */
    private static final long FIRST_ITEMS = 1 << 14;

    private static final long QUICK_NANOS = 20_000_000;

    private final VulkanProgram program;
    private final Gpu gpu;
    private final Interface layout;
    private final Shader shader;
    private final Set<Specialization> compiled = ConcurrentHashMap.newKeySet();
    private final @Nullable BoundsChecks checks;
    private final int[] maxGroups = new int[3];

    /** By note. Threads may race to set these: the runtime drops a second report of a line. */
    private final boolean[] reported;

    KernelModule(
            VulkanProgram program,
            KernelInfo info,
            byte[] spirv,
            List<Extra> extras,
            @Nullable BoundsChecks checks) {
        this.checks = checks;
        reported = new boolean[checks == null ? 0 : checks.notedReads().size()];
        this.program = program;
        gpu = program.backend().gpu;
        layout = new Interface(program, info, Reflection.read(spirv), extras);
        layout.requireWithin(gpu.adapter().limits(), checks != null);
        shader = new Shader(gpu, spirv, info.name(), layout.slots, layout.pushSize);
        for (int d = 0; d < 3; d++) {
            maxGroups[d] =
                    Capabilities.atMostInt(gpu.adapter().limits().maxComputeWorkGroupCount(d));
        }
    }

    /** Has the driver compile the pipelines that a launch needs. */
    void prepare(Plan plan, Launch launch) {
        // Bindings register with their launch's cancellation, which a run may be using.
        var idle =
                new Launch(
                        launch.range(),
                        launch.arguments(),
                        launch.printf(),
                        new Cancellation(),
                        false,
                        launch.compiler(),
                        launch.badReads(),
                        null);
        launch.compiler().compile(() -> compile(plan, idle));
    }

    private Bindings bind(Plan plan, Launch launch) {
        return new Bindings(program, layout, plan, launch, reported.length);
    }

    private void compile(Plan plan, Launch launch) {
        try (var bindings = bind(plan, launch)) {
            for (Dispatches.Box box :
                    Dispatches.regions(plan.range(), plan.variant().trimsRange())) {
                Specialization specialization = bindings.specialization(box);
                if (compiled.contains(specialization)) continue;
                // lavapipe makes machine code only at the first dispatch, even one of no groups.
                dispatch(bindings, specialization, box, new int[3]);
                compiled.add(specialization);
            }
        }
    }

    /** Runs a launch. Returns false if the driver cut a loop short before any cancellation. */
    boolean run(Plan plan, Launch launch) {
        Cancellation cancellation = launch.cancellation();
        var dispatches = new Dispatches(plan.range(), plan.variant().trimsRange(), maxGroups);
        long maxItems = launch.hasTimeout() ? FIRST_ITEMS : MAX_ITEMS;
        try (var bindings = bind(plan, launch)) {
            while (dispatches.hasNext()
                    && !cancellation.isCancelled()
                    && !bindings.wasCapped()
                    && bindings.faultRecord() == null) {
                Dispatches.Box box = dispatches.next(maxItems);
                Specialization specialization = bindings.specialization(box);
                if (!compiled.contains(specialization)) prepare(plan, launch);

                long start = System.nanoTime();
                dispatch(bindings, specialization, box, groupsOf(box));
                if (System.nanoTime() - start < QUICK_NANOS)
                    maxItems = Math.min(8 * maxItems, MAX_ITEMS);
            }
            return isComplete(bindings, launch);
        }
    }

    /** Throws the fault of a launch that has run, or tells whether its loops ran to their ends. */
    private boolean isComplete(Bindings bindings, Launch launch) {
        // A kernel that is cancelled leaves its loops early, which may itself lead to a fault.
        if (launch.cancellation().isCancelled()) return true;
        if (checks != null) reportReads(checks, bindings, launch);
        MemorySegment record = bindings.faultRecord();
        if (record != null && checks != null)
            throw FaultReport.of(layout.kernel, checks, record, launch);
        return !bindings.wasCapped();
    }

    private void reportReads(BoundsChecks checks, Bindings bindings, Launch launch) {
        for (int i = 0; i < reported.length; i++) {
            long note = reported[i] ? 0 : bindings.note(checks.noteOffset(i));
            if (note == 0) continue;
            reported[i] = true;
            Objects.requireNonNull(launch.badReads())
                    .accept(
                            FaultReport.ofNote(
                                    layout.kernel, checks.notedReads().get(i), note, launch));
        }
    }

    /**
     * A launch as a step of a submission; null if it is too large to go without a chance to stop.
     */
    GpuBatch.@Nullable Step asStep(Plan plan, Launch launch, Supplier<KernelFault> capped) {
        if (plan.range().size() > MAX_ITEMS) return null;
        var boxes = new ArrayList<Dispatches.Box>();
        var dispatches = new Dispatches(plan.range(), plan.variant().trimsRange(), maxGroups);
        while (dispatches.hasNext()) boxes.add(dispatches.next(MAX_ITEMS));
        var bindings = bind(plan, launch);
        try {
            for (Dispatches.Box box : boxes) {
                if (!compiled.contains(bindings.specialization(box))) prepare(plan, launch);
            }
        } catch (RuntimeException e) {
            bindings.close();
            throw e;
        }
        return new GpuBatch.Step() {
            @Override
            public void record(Commands commands) {
                bindings.ready(commands);
                for (Dispatches.Box box : boxes) {
                    long pipeline = shader.pipeline(bindings.specialization(box));
                    commands.dispatch(
                            shader,
                            pipeline,
                            bindings.handles(),
                            bindings.pushConstants(box),
                            groupsOf(box));
                }
            }

            @Override
            public void check() {
                if (!isComplete(bindings, launch)) throw capped.get();
            }

            @Override
            public void close() {
                bindings.close();
            }
        };
    }

    private static int[] groupsOf(Dispatches.Box box) {
        return Arrays.stream(box.groups()).mapToInt(Math::toIntExact).toArray();
    }

    private void dispatch(
            Bindings bindings, Specialization specialization, Dispatches.Box box, int[] groups) {
        long pipeline = shader.pipeline(specialization);
        byte[] pushed = bindings.pushConstants(box);
        gpu.run(commands -> {
            bindings.ready(commands);
            commands.dispatch(shader, pipeline, bindings.handles(), pushed, groups);
        });
    }

    @Override
    public void close() {
        shader.close();
    }
}
