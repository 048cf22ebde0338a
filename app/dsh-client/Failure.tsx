/** Why a row's last action was refused, if it was. */
export const Failure = ({ reason }: { reason?: string }) =>
  reason && (
    <div className="forge-failure" role="alert">
      {reason}
    </div>
  )
