package dev.quern.runtime.core;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Commands that are checked once and then run many times. It holds what they use. */
public final class Recording extends Counted {
    private final Queue queue;

    // This object guards the rest.
    private final List<Command> commands = new ArrayList<>();
    private final Set<Counted> held = new LinkedHashSet<>();
    private boolean hasPlayed;

    /** For queues of this one's context and device. */
    public Recording(Queue queue) {
        super(queue);
        this.queue = queue;
    }

    /** Appends a command, and tells how many there are. */
    public synchronized int add(Command command) {
        command.requireRunsOn(queue);
        for (Counted used : command.uses()) {
            if (held.contains(used)) continue;
            used.retain();
            held.add(used);
        }
        commands.add(command);
        return commands.size();
    }

    public synchronized int size() {
        return commands.size();
    }

    /** A command that runs them all once, in order, and is for this queue. */
    public synchronized Command play(Queue on) {
        var all = new ArrayList<Command>(commands.size());
        for (Command command : commands)
            all.add(hasPlayed && command instanceof KernelLaunch launch ? launch.again() : command);
        hasPlayed = true;
        return new Playback(this, all, on);
    }

    Queue queue() {
        return queue;
    }

    @Override
    protected void free() {
        releaseAll(List.copyOf(held));
    }
}
