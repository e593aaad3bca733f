package dev.quern.vulkan;

import dev.quern.abi.KernelInfo;
import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.runtime.spi.CodeCache;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.KernelFault;
import dev.quern.runtime.spi.Launch;
import dev.quern.spirv.reflect.Reflection;
import dev.quern.vulkan.driver.Commands;
import dev.quern.vulkan.driver.Shader;
import dev.quern.vulkan.driver.Specialization;
import dev.quern.vulkan.lower.Variant;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One variant of a kernel as a Vulkan shader, with its pipelines and the paces of its launches. */
final class KernelModule implements AutoCloseable {
    private static final int MOST_PACES = 1024;

    private final VulkanProgram program;
    private final VulkanBackend backend;
    private final Interface layout;
    private final Shader shader;
    private final Set<Specialization> compiled = ConcurrentHashMap.newKeySet();
    private final Map<Long, Pace> paces = new ConcurrentHashMap<>();
    private final List<BoundsChecks.Site> sites;
    private final List<BoundsChecks.Access> notedReads;

    /** By note. Threads may race to set these: the runtime drops a second report of a line. */
    private final boolean[] reported;

    KernelModule(VulkanProgram program, KernelInfo info, Variant variant, ModuleCode code) {
        sites = code.sites();
        notedReads = code.notedReads();
        reported = new boolean[notedReads.size()];
        this.program = program;
        backend = program.backend();
        byte[] spirv = code.spirv();
        layout =
                new Interface(
                        program, info, Reflection.read(spirv), code.extras(), variant.pieces());
        layout.requireWithin(backend.gpu.adapter(), variant.checksBounds());
        CodeCache.Place kept =
                backend.driverPlace == null ? null : backend.driverPlace.beside(spirv);
        shader = new Shader(backend.gpu, spirv, info.name(), layout.slots, layout.pushSize, kept);
    }

    /** Has the driver compile the pipelines that a launch needs, and gives its bindings. */
    Bindings prepare(Plan plan, Launch launch) {
        Bindings bindings = bind(plan, launch);
        for (Dispatches.Box box : Dispatches.regions(plan.range(), plan.variant().trimsRange())) {
            if (!compiled.contains(bindings.specialization(box)))
                launch.compiler().compile(() -> compile(bind(plan, launch), box));
        }
        return bindings;
    }

    private Bindings bind(Plan plan, Launch launch) {
        return new Bindings(backend, layout, plan, launch, reported.length);
    }

    /** lavapipe makes machine code only at the first dispatch, even one of no groups. */
    private void compile(Bindings bindings, Dispatches.Box box) {
        Specialization specialization = bindings.specialization(box);
        if (compiled.contains(specialization)) return;
        var _ = shader.pipeline(specialization);
        backend.gpu.run(commands -> {
            bindings.ready(commands);
            dispatch(commands, bindings, new Dispatches.Box(box.local(), box.first(), new long[3]));
        });
        compiled.add(specialization);
    }

    /** A launch that is ready to be recorded. */
    Step step(Plan plan, Launch launch, boolean mayLoop, boolean mayWait) {
        Bindings bindings = prepare(plan, launch);
        if (paces.size() > MOST_PACES) paces.clear();
        Pace pace = paces.computeIfAbsent(Pace.kindOf(launch, mayLoop), _ -> new Pace(mayWait));
        return new LaunchStep(backend, this, plan, launch, bindings, pace);
    }

    /** Takes bindings that are {@linkplain Bindings#ready ready}. */
    void dispatch(Commands commands, Bindings bindings, Dispatches.Box box) {
        var groups = new int[3];
        for (int d = 0; d < 3; d++) groups[d] = (int) box.groups()[d];
        long pipeline = shader.pipeline(bindings.specialization(box));
        commands.dispatch(
                shader, pipeline, bindings.descriptors(), bindings.pushConstants(box), groups);
    }

    /** Whether any check is left that could find a fault. */
    boolean hasChecks() {
        return !sites.isEmpty();
    }

    /** Reports the tolerated reads of a slice that has run, and throws its fault. */
    void check(Control control, Launch launch) {
        reportReads(control, launch);
        if (control.hasFault()) throw FaultReport.of(layout.kernel, sites, control.words(), launch);
        if (!control.wasCapped()) return;
        String problem =
                "the Vulkan driver ends a work-item's loops after about %s iterations in all, and this launch needs more; its results are incomplete"
                        .formatted(backend.probes.loopCap(program.library()));
        throw new KernelFault(ErrorCode.LIMIT, layout.kernel.name(), null, problem);
    }

    private void reportReads(Control control, Launch launch) {
        for (int i = 0; i < reported.length; i++) {
            long note = reported[i] ? 0 : control.note(i);
            if (note == 0) continue;
            reported[i] = true;
            Objects.requireNonNull(launch.badReads())
                    .accept(FaultReport.ofNote(layout.kernel, notedReads.get(i), note, launch));
        }
    }

    @Override
    public void close() {
        shader.close();
    }
}
