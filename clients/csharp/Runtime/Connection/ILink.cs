// One attempt to reach a server, and the connection that comes of it. It puts what it reads in an inbox.
#nullable enable
using System;

namespace Kerf
{
    internal interface ILink
    {
        /// <summary>Why it has ended, if it has. All that came before is in the inbox by then.</summary>
        KerfException? Failure { get; }

        /// <summary>Copies the bytes, and returns at once, connected or not.</summary>
        void Send(ReadOnlySpan<byte> bytes);

        /// <summary>
        /// With <paramref name="flush"/>, it waits a moment for what has been sent to leave the process.
        /// </summary>
        void Close(bool flush);
    }
}
