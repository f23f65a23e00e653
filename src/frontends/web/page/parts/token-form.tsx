export function TokenForm({ wasWrong, use }: { wasWrong: boolean; use(token: string): void }) {
  const submit = (event: SubmitEvent & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    use(
      String(new FormData(event.currentTarget).get('token'))
        .trim()
        .replace(/.*#token=/, ''),
    );
  };
  return (
    <form class="gate" onSubmit={submit}>
      <img src="icon.svg" alt="" width="44" height="44" />
      <h1>Sarkos</h1>
      <p>
        {wasWrong ? 'That is not this server’s token. ' : 'This page needs its token. '}
        Open the address that <code>sarkos web</code> printed, or paste it here.
      </p>
      <input name="token" type="password" aria-label="Address or token" autocomplete="off" required />
      <button type="submit" class="button primary">
        Connect
      </button>
    </form>
  );
}
