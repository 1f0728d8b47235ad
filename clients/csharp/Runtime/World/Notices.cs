// Calls to the game, which wait until a poll has finished its work. So a handler sees a whole picture, and may throw.
#nullable enable
using System;
using System.Collections.Generic;

namespace Kerf
{
    internal sealed class Notices
    {
        private readonly Queue<Action> _waiting = new();

        public void Post(Action? call)
        {
            if (call != null) _waiting.Enqueue(call);
        }

        public void Post<T>(Action<T>? handler, T argument)
        {
            if (handler != null) _waiting.Enqueue(Bind(handler, argument));
        }

        /// <summary>What a handler's exception leaves waits for the next time.</summary>
        public void Deliver()
        {
            while (_waiting.TryDequeue(out Action? call)) call();
        }

        // Apart, since a closure is allocated as its method begins.
        private static Action Bind<T>(Action<T> handler, T argument) => () => handler(argument);
    }
}
