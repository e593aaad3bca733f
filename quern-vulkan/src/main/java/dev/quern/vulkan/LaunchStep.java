package dev.quern.vulkan;

import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.Cancellation;
import dev.quern.runtime.spi.Launch;
import dev.quern.vulkan.driver.Commands;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** A launch, in slices of the size that its {@link Pace} gives. */
final class LaunchStep implements Step {
    private final VulkanBackend backend;
    private final KernelModule module;
    private final Plan plan;
    private final Launch launch;
    private final Bindings bindings;
    private final Pace pace;
    private final Dispatches dispatches;
    private final List<Dispatches.Box> slice = new ArrayList<>();
    private long items;
    private boolean isSliced;
    private boolean isCancelled;
    private @Nullable Control control;

    LaunchStep(
            VulkanBackend backend,
            KernelModule module,
            Plan plan,
            Launch launch,
            Bindings bindings,
            Pace pace) {
        this.backend = backend;
        this.module = module;
        this.plan = plan;
        this.launch = launch;
        this.bindings = bindings;
        this.pace = pace;
        dispatches = new Dispatches(plan.range(), plan.variant().trimsRange(), backend.maxGroups);
    }

    @Override
    public long plan() {
        slice.clear();
        items = 0;
        isCancelled = launch.cancellation().isCancelled();
        if (isCancelled) return 0;
        long room = pace.sliceItems();
        // Filling a slice to the brim would only make more dispatches.
        boolean takesAll = dispatches.fitIn(room);
        while (dispatches.hasNext() && (takesAll || 2 * items < room)) {
            slice.add(dispatches.next(room - items));
            items += slice.getLast().items();
        }
        isSliced |= dispatches.hasNext();
        return pace.expectedNanos(items);
    }

    @Override
    public boolean hasMore() {
        return dispatches.hasNext() && !isCancelled;
    }

    @Override
    public boolean wantsTime() {
        return isSliced || pace.isDue();
    }

    @Override
    public boolean mayFail() {
        return isSliced || isCancelled || module.hasChecks() || plan.variant().checksLoopCap();
    }

    @Override
    public boolean uses(VulkanStorage storage) {
        for (Argument argument : launch.arguments()) {
            if (storage.sharesBufferWith(VulkanStorage.of(argument))) return true;
        }
        return false;
    }

    @Override
    public void record(Commands commands) {
        control = null;
        if (isCancelled) return;
        control = bindings.ready(commands);
        if (control != null && plan.variant().polls()) keepTime(control, commands);
        for (Dispatches.Box box : slice) module.dispatch(commands, bindings, box);
    }

    /** Only a launch with a timeout polls, and it has a cancellation to itself. */
    private void keepTime(Control block, Commands commands) {
        Cancellation cancellation = launch.cancellation();
        block.allow(backend.probes.allowance(cancellation.nanosLeft()));
        if (!backend.settings.signals()) return;
        cancellation.onCancel(block::cancel);
        commands.atRelease(() -> cancellation.onCancel(null));
    }

    @Override
    public void took(long nanos) {
        // A slice that was stopped might have taken any time.
        if (!launch.cancellation().isCancelled() && items > 0) pace.took(items, nanos);
    }

    @Override
    public void mayHaveOverrun() {
        pace.doubt();
    }

    @Override
    public void finish() {
        if (control == null) return;
        if (control.wasCancelled()) launch.cancellation().timeOut();
        // A kernel that is cancelled leaves its loops early, which may itself lead to a fault.
        if (!launch.cancellation().isCancelled()) module.check(control, launch);
    }
}
