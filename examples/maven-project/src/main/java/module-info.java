/** Needed only for the module path. The devices' modules are found as services. */
module example {
    requires dev.quern.runtime;
}
