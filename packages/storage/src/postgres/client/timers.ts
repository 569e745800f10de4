const TICK = 50;

interface Timer {
  current?: NodeJS.Timeout;
  isUnreferenced?: boolean;
  unref: () => Timer;
}

/**
 * Timers for the driver that count ticks, however late each comes. A host that is starting hundreds of
 * processes, or that was suspended, then does not take its own delay for the server's silence.
 */
export const TICKING_TIMERS: object = {
  setTimeout(expire: () => void, duration: number): Timer {
    const timer: Timer = {
      unref(): Timer {
        timer.isUnreferenced = true;
        timer.current?.unref();
        return timer;
      },
    };
    const wait = (left: number): void => {
      timer.current = setTimeout(left > TICK ? () => wait(left - TICK) : expire, Math.min(left, TICK));
      if (timer.isUnreferenced) timer.current.unref();
    };
    wait(duration);
    return timer;
  },
  clearTimeout: (timer: Timer | null): void => clearTimeout(timer?.current),
  setImmediate,
  clearImmediate,
  now: (): number => process.uptime() * 1000,
};
