package dev.quern.spark;

import org.apache.spark.SparkContext;
import org.apache.spark.launcher.JavaModuleOptions;
import org.apache.spark.scheduler.ExternalClusterManager;
import org.apache.spark.scheduler.SchedulerBackend;
import org.apache.spark.scheduler.TaskScheduler;
import org.apache.spark.scheduler.TaskSchedulerImpl;
import org.apache.spark.scheduler.cluster.CoarseGrainedSchedulerBackend;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A cluster whose executors a test starts itself. Spark's standalone one needs an installation, and
 * its master and workers always serve web pages.
 */
public final class OwnExecutors implements ExternalClusterManager {
    static final String MASTER = "own-executors";

    /** Starts an executor, which ends if its driver does. */
    static Process start(SparkContext driver, String id, int cores, Path folder)
            throws IOException {
        var command = new ArrayList<String>();
        command.add(System.getProperty("java.home") + "/bin/java");
        command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
        command.addAll(List.of("-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
        command.add("-XX:ActiveProcessorCount=" + cores);
        command.add("org.apache.spark.executor.CoarseGrainedExecutorBackend");
        String address = Sessions.HOST + ":" + driver.getConf().get("spark.driver.port");
        command.addAll(List.of("--driver-url", "spark://CoarseGrainedScheduler@" + address));
        command.addAll(List.of("--bind-address", Sessions.HOST, "--hostname", Sessions.HOST));
        command.addAll(List.of("--cores", String.valueOf(cores), "--executor-id", id));
        command.addAll(List.of("--app-id", driver.applicationId()));
        var builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        builder.environment().put("SPARK_LOCAL_DIRS", folder.toString());
        return builder.redirectOutput(folder.resolve(id + ".log").toFile()).start();
    }

    @Override
    public boolean canCreate(String master) {
        return master.equals(MASTER);
    }

    @Override
    public TaskScheduler createTaskScheduler(SparkContext context, String master) {
        return new TaskSchedulerImpl(context);
    }

    @Override
    public SchedulerBackend createSchedulerBackend(
            SparkContext context, String master, TaskScheduler scheduler) {
        return new CoarseGrainedSchedulerBackend(
                (TaskSchedulerImpl) scheduler, context.env().rpcEnv());
    }

    @Override
    public void initialize(TaskScheduler scheduler, SchedulerBackend backend) {
        ((TaskSchedulerImpl) scheduler).initialize(backend);
    }
}
