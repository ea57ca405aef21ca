interface Stoppable {
  stop(): unknown;
}

/** Stops what was started, last first. */
export class Teardown {
  private readonly started: Stoppable[] = [];
  private stopping?: Promise<void>;

  add<Service extends Stoppable>(service: Service): Service {
    this.started.push(service);
    return service;
  }

  /** Stops everything, even if one service fails to stop. Calling it again does nothing more. */
  run(): Promise<void> {
    this.stopping ??= this.stopAll();
    return this.stopping;
  }

  private async stopAll(): Promise<void> {
    const errors: unknown[] = [];
    for (const service of this.started.toReversed()) {
      try {
        await service.stop();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw new AggregateError(errors, `Stopping failed: ${errors.join('; ')}`);
  }
}
