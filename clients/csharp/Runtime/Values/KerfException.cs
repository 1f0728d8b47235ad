// The one kind of failure.
#nullable enable
using System;

namespace Kerf
{
    /// <summary>Why the server refused a request, or why a connection ended.</summary>
    public sealed class KerfException : Exception
    {
        /// <summary>Makes one.</summary>
        public KerfException(string code, string message, string? place = null, Exception? cause = null)
            : base(message, cause) => (Code, Place) = (code, place);

        /// <summary>
        /// One of the protocol's codes, such as <c>invalid</c> or <c>forbidden</c>; the reason of the server's goodbye,
        /// such as <c>moved</c> or <c>room_closed</c>; or the client's own: <c>disconnected</c>, <c>timed_out</c>,
        /// <c>forgotten</c>, <c>tls</c> or <c>closed</c>.
        /// </summary>
        public string Code { get; }

        /// <summary>The key at fault, such as <c>body.shape.radius</c>, if there is one.</summary>
        public string? Place { get; }

        internal static KerfException Corrupt(string cause) =>
            new("corrupt", $"The server sent something that is not Kerf's protocol: {cause}");

        internal static KerfException WorldTooLarge() =>
            new("too_large", $"What the server sent needs more memory than {nameof(ClientOptions.MaxWorldBytes)}");
    }
}
