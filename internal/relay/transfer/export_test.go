package transfer

var NewSmallBacklog = newBacklog
